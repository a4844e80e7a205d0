package dev.headgate.internal.syntax;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Tuple;

/** Noise for parsers. */
public final class Fuzz {
    private Fuzz() {}

    /** Runs of a grammar's own tokens, which get further into a parser than random text, mixed with some of that. */
    public static Arbitrary<String> joined(Arbitrary<String> tokens) {
        return Arbitraries.frequencyOf(
                        Tuple.of(12, tokens), Tuple.of(1, Arbitraries.strings().ofMaxLength(2)))
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }
}
