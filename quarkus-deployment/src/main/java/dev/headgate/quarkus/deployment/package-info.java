/** What runs while Quarkus builds an application. */
@NullMarked
package dev.headgate.quarkus.deployment;

import org.jspecify.annotations.NullMarked;
