/** What web adapters share of an application. Like all that is under it, not part of the API. */
@NullMarked
package dev.headgate.internal;

import org.jspecify.annotations.NullMarked;
