/** What every HTTP adapter has in common: matching, keys, the order of decisions, headers and rejections. */
@NullMarked
package dev.headgate.internal.http;

import org.jspecify.annotations.NullMarked;
