/** Everything in headgate.yaml but the rules. */
@NullMarked
package dev.headgate.config;

import org.jspecify.annotations.NullMarked;
