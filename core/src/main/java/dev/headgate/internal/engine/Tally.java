package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Observer.RefusalCause;
import dev.headgate.internal.syntax.Words;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Running totals of the decisions under one rule name. */
@SuppressWarnings("EnumOrdinal") // an EnumMap would cost each rejection a type check
public final class Tally {
    /** What is counted besides admissions. */
    public enum Event {
        REJECTED("decisions", "Requests that a rule allowed or rejected"),
        EMPTY_SHARE("empty.share.rejections", "Rejections for an empty share, with the window not known to be full"),
        UNAVAILABLE("unavailable.rejections", "Rejections because the limit could not be checked"),
        SHADOWED("shadow.rejections", "Requests that a rule in shadow mode would have rejected"),
        FAILED("shadow.errors", "Requests that a rule in shadow mode could not read"),
        WAITED("waits", "Requests that waited for a top-up");

        public final String meter;
        public final String meaning;

        Event(String meter, String meaning) {
            this.meter = meter;
            this.meaning = meaning;
        }
    }

    final LongAdder allowed = new LongAdder();
    final Sampler keys = new Sampler();
    final Sampler rejections = new Sampler();
    final Sampler timing = new Sampler();

    /** Admissions under whole chains, which count once for all of their rules. */
    private final Set<LongAdder> allowedJointly = new HashSet<>();

    private final LongAdder[] events =
            Stream.of(Event.values()).map(event -> new LongAdder()).toArray(LongAdder[]::new);
    private final String rule;

    Tally(String rule) {
        this.rule = rule;
    }

    void add(Event event) {
        events[event.ordinal()].increment();
    }

    /** Adds a refusal. */
    Decision counted(Refusal refusal, Object key) {
        add(Event.REJECTED);
        if (refusal.cause() == RefusalCause.UNAVAILABLE) {
            add(Event.UNAVAILABLE);
        } else if (refusal.cause() == RefusalCause.SHARE_EMPTY) {
            add(Event.EMPTY_SHARE);
        }
        Observer observer = rejections.isOpen() ? rejections.draw() : null;
        if (observer != null) {
            observer.rejected(rule, key, refusal.cause(), refusal.keyLimit(), refusal.retryNanos());
        }
        return refusal;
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
        Level level = count(Event.FAILED) == 0 ? Level.WARNING : Level.DEBUG;
        add(Event.FAILED);
        System.getLogger(Tally.class.getName())
                .log(level, "The shadow rule " + Words.quote(rule) + " failed; its request goes on", cause);
    }

    /** Shows the observer the rule's next few keys and rejections, and the time of its next few decisions. */
    public void sample(Observer observer, int samples) {
        Stream.of(keys, rejections, timing).forEach(sampler -> sampler.open(observer, samples));
    }

    public String rule() {
        return rule;
    }

    public synchronized long allowed() {
        return allowed.sum() + allowedJointly.stream().mapToLong(LongAdder::sum).sum();
    }

    public long count(Event event) {
        return events[event.ordinal()].sum();
    }
}
