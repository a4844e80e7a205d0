package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.decision.Outcome;
import dev.headgate.rule.Rule;

/** A call that no rule has charged, though this one was asked. */
record Unlimited(Rule rule) implements Decision {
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
        return rule;
    }

    @Override
    public String toString() {
        return Outcome.ALLOWED.toString();
    }
}
