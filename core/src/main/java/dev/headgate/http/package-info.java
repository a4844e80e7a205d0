/** HTTP requests and replies, for an application's own code and for adapters. */
@NullMarked
package dev.headgate.http;

import org.jspecify.annotations.NullMarked;
