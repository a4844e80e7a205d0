/** Settings, and reading them and rules from headgate.yaml. */
@NullMarked
package dev.headgate.config;

import org.jspecify.annotations.NullMarked;
