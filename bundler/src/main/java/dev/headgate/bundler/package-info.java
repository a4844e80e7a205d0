/**
 * Makes a module's libraries invisible to the application, and small.
 *
 * <p>The Shade plugin can leave out only whole classes, and Redisson's main class names nearly all others. ProGuard
 * leaves out methods, but cannot link a class to two copies of a library. This runs straight after the compiler, so
 * every test of every module runs the code that is shipped.
 */
@NullMarked
package dev.headgate.bundler;

import org.jspecify.annotations.NullMarked;
