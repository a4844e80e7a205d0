/** What the Quarkus extension shares with the adapter. It is no API. */
@NullMarked
package dev.headgate.jaxrs.internal;

import org.jspecify.annotations.NullMarked;
