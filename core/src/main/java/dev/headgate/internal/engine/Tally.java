package dev.headgate.internal.engine;

import dev.headgate.decision.Outcome;
import dev.headgate.internal.syntax.Words;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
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
    /** Admissions under whole chains, which count once for all of their rules. */
    private final Set<LongAdder> allowedJointly = new HashSet<>();

    private final AtomicLong errors = new AtomicLong();

    private final String rule;

    Tally(String rule) {
        this.rule = rule;
    }

    synchronized void join(LongAdder joint) {
        allowedJointly.add(joint);
    }

    synchronized void absorb(LongAdder joint) {
        allowedJointly.remove(joint);
        allowed.add(joint.sum());
    }

    /** Notes that a shadow rule could not read a request. Failures come in floods, so only the first is a warning. */
    void failed(Exception cause) {
        Level level = errors.getAndIncrement() == 0 ? Level.WARNING : Level.DEBUG;
        System.getLogger(Tally.class.getName())
                .log(level, "The shadow rule " + Words.quote(rule) + " failed; its request goes on", cause);
    }

    /** Returns how many requests a shadow rule could not read, because the application's code threw. */
    public long errors() {
        return errors.get();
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
    public synchronized long allowed() {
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
