/** Reading settings and rules from headgate.yaml. */
@NullMarked
package dev.headgate.internal.config;

import org.jspecify.annotations.NullMarked;
