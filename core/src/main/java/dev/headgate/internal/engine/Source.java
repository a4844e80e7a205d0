package dev.headgate.internal.engine;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads one dimension of a request.
 *
 * @param reader gives the value; null or empty if the request has none
 * @param effort what reading costs, which orders the chain
 * @param <R> the type of call
 */
public record Source<R>(Function<R, @Nullable String> reader, Effort effort) {}
