/** Enforces limits in a Spring Boot application. */
@NullMarked
package dev.headgate.spring;

import org.jspecify.annotations.NullMarked;
