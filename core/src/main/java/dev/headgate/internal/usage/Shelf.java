package dev.headgate.internal.usage;

import java.io.IOException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A bounded map from the text of one rule's keys to their {@link Saved} usage. Any thread may call it. */
interface Shelf {
    byte @Nullable [] get(String key) throws IOException;

    /** Returns false, and changes nothing, if there is no room. */
    boolean put(String key, byte[] value) throws IOException;

    /** Whether a new key would fit. */
    boolean hasRoom();

    /** Says how to get more room. */
    String advice();

    /** Returns each key that is there now, once. The stream must be closed. */
    Stream<String> keys() throws IOException;

    /** Makes what was put last. */
    default void sync() throws IOException {}

    /** Drops the values that have lapsed, if that is worth the work. One thread at a time. */
    void tidy(Predicate<byte[]> lapsed) throws IOException;
}
