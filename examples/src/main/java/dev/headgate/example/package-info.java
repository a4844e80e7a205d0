/** A small shop on Jetty and Jersey that shows Headgate at work. */
@NullMarked
package dev.headgate.example;

import org.jspecify.annotations.NullMarked;
