package dev.headgate.benchmarks.decisions;

import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import java.time.Duration;

/** The limit that every contender is given. */
public enum Rate {
    /** More than any run can use. */
    AMPLE(2_000_000_000, Duration.ofMinutes(1)),
    /** Spent at once, and for longer than any run takes. */
    SCARCE(2, Duration.ofHours(1));

    final int limit;
    final Duration per;

    Rate(int limit, Duration per) {
        this.limit = limit;
        this.per = per;
    }

    /** A Headgate rule of this rate, with every other field at its default. */
    public RuleBuilder rule(String name, String... by) {
        RuleBuilder rule = Rule.named(name).limit(limit).per(per);
        return by.length == 0 ? rule : rule.by(by);
    }
}
