package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.rule.Rule;

/** A request to which no rule applied. */
enum Unlimited implements Decision {
    ALLOWED;

    @Override
    public Outcome outcome() {
        return Outcome.ALLOWED;
    }

    @Override
    public int size() {
        return 0;
    }

    @Override
    public Rule rule(int index) {
        throw new IndexOutOfBoundsException(index);
    }

    @Override
    public long limit(int index) {
        throw new IndexOutOfBoundsException(index);
    }

    @Override
    public long remaining(int index) {
        throw new IndexOutOfBoundsException(index);
    }

    @Override
    public long resetNanos(int index) {
        throw new IndexOutOfBoundsException(index);
    }
}
