/** What runs in a Quarkus application. Nothing here is API: types are public only for Quarkus to find. */
@NullMarked
package dev.headgate.quarkus;

import org.jspecify.annotations.NullMarked;
