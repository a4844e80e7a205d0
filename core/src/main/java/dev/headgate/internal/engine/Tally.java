package dev.headgate.internal.engine;

import dev.headgate.decision.Outcome;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;

/** Running totals of the decisions under one rule name. */
public final class Tally {
    final LongAdder allowed = new LongAdder();
    final LongAdder rejected = new LongAdder();
    final LongAdder emptyShare = new LongAdder();
    final LongAdder unavailable = new LongAdder();
    final LongAdder waits = new LongAdder();
    final LongAdder shadowed = new LongAdder();
    final Sampler keys = new Sampler();
    final Sampler rejections = new Sampler();
    final Sampler timing = new Sampler();
    /** Admissions under whole plans, which count once for all of their rules. */
    final Queue<LongAdder> allowedJointly = new ConcurrentLinkedQueue<>();

    private final String rule;

    Tally(String rule) {
        this.rule = rule;
    }

    /** Shows the observer the rule's next few keys and rejections, and the time of its next few decisions. */
    public void sample(Observer observer, int samples) {
        keys.open(observer, samples);
        rejections.open(observer, samples);
        timing.open(observer, samples);
    }

    /** Returns the rule's name. */
    public String rule() {
        return rule;
    }

    /** Returns how many requests were charged to the rule. */
    public long allowed() {
        return allowed.sum() + allowedJointly.stream().mapToLong(LongAdder::sum).sum();
    }

    /** Returns how many requests the rule rejected, for any reason. */
    public long rejected() {
        return rejected.sum();
    }

    /** Returns how many of the rejections were for an empty share, with the window not known to be full. */
    public long emptyShare() {
        return emptyShare.sum();
    }

    /** Returns how many of the rejections were {@link Outcome#UNAVAILABLE}. */
    public long unavailable() {
        return unavailable.sum();
    }

    /** Returns how many requests have waited for a top-up under the rule. */
    public long waits() {
        return waits.sum();
    }

    /** Returns how many requests the rule would have rejected, had it not been in shadow mode. */
    public long shadowed() {
        return shadowed.sum();
    }
}
