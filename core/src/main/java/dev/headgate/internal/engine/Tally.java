package dev.headgate.internal.engine;

import dev.headgate.decision.Decision;
import dev.headgate.internal.engine.Observer.RefusalCause;
import dev.headgate.internal.syntax.Words;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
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

    final Events told;
    final LongAdder allowed = new LongAdder();

    /** Admissions, under this rule or those beside it, of requests that are counted already. */
    final LongAdder repeats = new LongAdder();

    final Sampler keys = new Sampler();
    final Sampler rejections = new Sampler();
    final Sampler timing = new Sampler();

    /** Admissions under whole chains, which count once for all of their rules. */
    private final Set<LongAdder> allowedJointly = new HashSet<>();

    /** Those of them whose requests this tally counts. */
    private final Set<LongAdder> led = new HashSet<>();

    private final LongAdder[] events =
            Stream.of(Event.values()).map(event -> new LongAdder()).toArray(LongAdder[]::new);
    private final String rule;

    Tally(String rule, Events told) {
        this.told = told;
        this.rule = rule;
    }

    void add(Event event) {
        events[event.ordinal()].increment();
    }

    /** Notes that a request which one chain has admitted was counted again, by the decision of a later chain. */
    public static void countedAgain(Charge earlier) {
        earlier.limiter.tally.repeats.increment();
    }

    /** Adds a request that the rule, which is in shadow mode, would have rejected. */
    void shadowed(String name, Object key) {
        add(Event.SHADOWED);
        told.shadowRejected(name, key);
    }

    /** Adds a refusal, on its request's own thread. */
    Decision counted(Refusal refusal, Object key) {
        return counted(refusal, key, told.trace());
    }

    Decision counted(Refusal refusal, Object key, Consumer<Decision> trace) {
        trace.accept(refusal);
        told.rejected(refusal, key);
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

    synchronized void join(LongAdder joint, boolean leads) {
        allowedJointly.add(joint);
        if (leads) {
            led.add(joint);
        }
    }

    synchronized void absorb(LongAdder joint) {
        allowedJointly.remove(joint);
        long sum = joint.sum();
        allowed.add(sum);
        repeats.add(led.remove(joint) ? 0 : sum);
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

    /** This tally's part of the allowed requests. Only the sum over all tallies means anything: it has each request once. */
    public synchronized long requestsAllowed() {
        return allowed.sum() + led.stream().mapToLong(LongAdder::sum).sum() - repeats.sum();
    }

    public long count(Event event) {
        return events[event.ordinal()].sum();
    }
}
