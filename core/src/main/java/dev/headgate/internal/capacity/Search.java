package dev.headgate.internal.capacity;

/**
 * Holds an overloaded service a little above its width: the number of calls that it works on at once.
 *
 * <p>By Little's law, the width is the calls in flight times the part of their latency that is no wait. With 20 in
 * flight at 33 ms, and 20 ms for a call that meets no queue, it is 12. That bare latency cannot be seen under
 * overload, and a limit that takes it from recent calls creeps upward for ever. So now and then a round is a dip: the
 * limit goes below the width, where there is no queue, and only a dip can raise the bare latency.
 */
final class Search {
    /** The limit, in widths. The rest is a queue that keeps the service busy. */
    private static final double HEADROOM = 1.35;

    /** The limit of a dip, in widths. */
    private static final double DIP = 0.75;

    private static final int FEWEST_ROUNDS_BETWEEN_DIPS = 8;
    private static final int MOST_ROUNDS_BETWEEN_DIPS = 32;
    private static final int FEWEST_CALLS = 16;
    private static final int MOST_CALLS = 600;
    private static final int ROUND_LATENCIES = 3;

    /** A round lasts until its mean latency is known to this fraction. */
    private static final double PRECISION = 0.05;

    /** A dip costs throughput, so it settles for less. */
    private static final double DIP_PRECISION = 0.12;

    /** Refusing less than this share is what chance does to a busy service, and no reason to tighten. */
    private static final double FEW_REFUSED = 0.06;

    /** Below this share, the overload is so mild that a dip would refuse more than it does. */
    private static final double SOME_REFUSED = 0.25;

    /** A call that takes so many bare latencies is a stream. It holds a permit, but says nothing about the load. */
    private static final double STREAM = 200;

    /** No call counts for more than so many bare latencies, or a few would drown out the rest. */
    private static final double CLIP = 16;

    private static final int PRESSURE_CALLS = 32;
    private static final int CALM_ROUNDS = 12;

    /** What a round is for. A dip is followed by a round with little headroom and one with all, and the better one holds. */
    private enum Step {
        HOLD,
        /** The limit seems far too low, so a rough figure will do. */
        GROW,
        DIP,
        TRY_LEAN,
        TRY_AMPLE
    }

    private final Usual usual;
    private final double firstBacklog;
    private final Round round = new Round();

    private double limit;
    private double bareLatency;

    /** The latency by which outliers are judged. It stays the same from one dip to the next. */
    private double scale;

    private int outliers;
    private double scatter;
    private double lastError;
    private double widest;
    private double lastLatency;
    private double lastPerSecond;
    private Step step = Step.HOLD;
    private boolean lean;
    private boolean hasDipped;
    private int roundsBetweenDips = FEWEST_ROUNDS_BETWEEN_DIPS;
    private int roundsToDip;
    private int calmRounds;
    private int roomyRounds;

    /** Calls from before this time met another limit. Infinitely early once one from after it has ended. */
    private double changedAt;

    private double lastEvent;
    private double callSeconds;
    private long refused;
    private long refusedBefore;
    private long refusedInAll;

    /** Recent refusals for each call that ended, and their mean in the last round. */
    private double pressure;

    private double lastPressure;

    Search(Usual usual, double latencyBefore, double perSecond, double inFlight, double now) {
        this.usual = usual;
        firstBacklog = inFlight;
        bareLatency = latencyBefore;
        scale = bareLatency;
        lastLatency = bareLatency;
        scatter = usual.scatter;
        double standing = Math.min(usual.standing(), inFlight);
        double backlog = inFlight - standing;
        widest = Math.max(Math.min(backlog / 8, usual.peak / 2), Math.min(backlog / 4, perSecond * bareLatency));
        limit = standing + withHeadroom(widest);
        changedAt = now;
        lastEvent = now;
    }

    private double withHeadroom(double width) {
        // The root covers chance in arrivals and latencies, which matters most to a narrow service.
        return HEADROOM * width + Math.sqrt(width * (1 + scatter / 2)) + 1;
    }

    /** For a service that gets less done the more there is in flight. */
    private static double withLittleHeadroom(double width) {
        return 1.1 * width + 1.3;
    }

    double limit(double inFlight, double now) {
        return Math.floor(isStuck(now) ? Math.max(limit, inFlight + 1) : limit);
    }

    /** Streams may hold every permit. No call would then end, and nothing would ever be learned. */
    private boolean isStuck(double now) {
        return now - lastEvent > CLIP * lastLatency;
    }

    void admitted(double inFlight, double now) {
        if (isStuck(now)) {
            limit = Math.max(limit, inFlight + 1);
        }
        pass(inFlight, now);
    }

    void refused() {
        refused++;
        refusedInAll++;
    }

    private void pass(double inFlight, double now) {
        callSeconds += inFlight * (now - lastEvent);
        lastEvent = now;
    }

    /** Returns false once the overload is over. */
    boolean ended(double latency, double inFlight, double now) {
        pass(inFlight, now);
        if (changedAt > Double.NEGATIVE_INFINITY) {
            // Quick calls feel a change before slow ones do.
            if (now - latency >= changedAt && now - changedAt >= latency + 2 * scatter * lastLatency) {
                changedAt = Double.NEGATIVE_INFINITY;
                beginRound(now);
            }
            return true;
        }
        pressure += (refused - refusedBefore - pressure) / Math.max(PRESSURE_CALLS, 2 * widest);
        refusedBefore = refused;
        if (latency > CLIP * scale && ++outliers > FEWEST_CALLS + round.calls / 2) {
            scale *= 4; // so many are the rule
            beginRound(now);
        } else if (latency < STREAM * scale) {
            round.add(Math.min(latency, CLIP * scale), inFlight, now);
        }
        if (!isRoundOver()) {
            return true;
        }
        double before = limit;
        endRound();
        beginRound(now);
        if (Math.abs(limit - before) > before / 8) {
            changedAt = now;
        }
        if (Math.min(calmRounds, roomyRounds) < CALM_ROUNDS && calmRounds < 4 * CALM_ROUNDS) {
            return true;
        }
        usual.settle();
        usual.latency = Math.max(bareLatency, lastLatency);
        if (refusedInAll < 4 * firstBacklog) {
            usual.peak = firstBacklog + refusedInAll; // it was only a burst, and the next may pass
        }
        return false;
    }

    private boolean isRoundOver() {
        boolean dipping = step == Step.DIP;
        if (round.calls < (dipping ? FEWEST_CALLS / 2.0 : FEWEST_CALLS) + FEWEST_CALLS * scatter
                || round.seconds() < (dipping ? 2 : ROUND_LATENCIES) * round.latency() * (1 + scatter)) {
            return false;
        }
        double error = error();
        if (hasEased()) {
            return true;
        }
        if (dipping || step == Step.GROW) {
            return error < DIP_PRECISION || round.calls >= MOST_CALLS;
        }
        boolean plainChange = Math.abs(Math.log(round.latency() / lastLatency)) > 0.3 + 3 * error;
        return error < (step == Step.HOLD ? PRECISION : PRECISION / 2) || round.calls >= MOST_CALLS || plainChange;
    }

    /** Whether demand has fallen so far that the round is not worth finishing. */
    private boolean hasEased() {
        return lastPressure > 4 * FEW_REFUSED && pressure < lastPressure / 4;
    }

    /** The standard error of the round's latency, as a fraction. It may not have met its rare slow calls yet. */
    private double error() {
        return Math.sqrt(Math.max(round.scatter(), scatter) / round.calls);
    }

    private void beginRound(double now) {
        round.begin(now);
        callSeconds = 0;
        outliers = 0;
        refused = 0;
        refusedBefore = 0;
    }

    private void endRound() {
        double latency = round.latency();
        double unexplained = (callSeconds - round.calls * latency) / round.seconds();
        double standing = Math.max(0, Math.min(unexplained, round.inFlight() - 1));
        double working = round.inFlight() - standing;
        double perSecond = working / latency;
        calmRounds = refused == 0 ? calmRounds + 1 : 0;
        if (hasEased()) {
            step = Step.HOLD;
            bareLatency = Math.min(bareLatency, latency * (1 + 2 * error()));
            limit = Math.max(limit, standing + withHeadroom(widest));
        } else if (step == Step.DIP) {
            endDip(latency, perSecond, working, standing);
        } else if (refused < (hasDipped ? SOME_REFUSED : FEW_REFUSED) * round.calls) {
            relax(working, standing);
        } else {
            follow(latency, perSecond, working, standing);
        }
        scatter += (round.scatter() - scatter) * round.weight();
        lastError = error();
        lastPressure = hasEased() ? 0 : (double) refused / round.calls;
        lastLatency = latency;
        lastPerSecond = perSecond;
    }

    private void follow(double latency, double perSecond, double working, double standing) {
        double doubt = 1 + 2 * error();
        if (latency * doubt < 0.9 * bareLatency) {
            roundsToDip = Math.min(roundsToDip, 2); // calls have become faster, and perhaps by more than it seems
        }
        bareLatency = Math.min(bareLatency, latency * doubt);
        double width = perSecond * bareLatency;
        // Less width is fewer workers or slower calls, and only a dip tells which.
        boolean narrower = width * doubt < 0.75 * widest;
        widest = Math.max(widest, width / doubt);
        if (narrower) {
            roundsBetweenDips = FEWEST_ROUNDS_BETWEEN_DIPS;
        }
        if (step == Step.TRY_AMPLE) {
            lean = lastPerSecond > perSecond * (1.02 + Math.hypot(error(), lastError));
        }
        boolean growing = step == Step.GROW;
        step = step == Step.TRY_LEAN ? Step.TRY_AMPLE : Step.HOLD;
        if (step == Step.TRY_AMPLE) {
            limit = standing + withHeadroom(width);
        } else if (latency < (lean ? 1.02 : 1.1) * bareLatency * (growing ? Math.sqrt(doubt) : 1)) {
            step = Step.GROW;
            limit = standing + Math.max(withHeadroom(width), (growing ? 2 : 1.5) * (limit - standing));
        } else if (narrower || --roundsToDip < 0) {
            dip(Math.max(DIP * width, working / 3), standing);
        } else {
            limit = standing + (lean ? withLittleHeadroom(Math.max(width, 0.9 * widest)) : withHeadroom(width));
        }
    }

    private void dip(double working, double standing) {
        step = Step.DIP;
        limit = standing + Math.max(1, working) + 0.5;
    }

    private void endDip(double latency, double perSecond, double working, double standing) {
        double doubt = 1 + Math.hypot(error(), lastError);
        // Below the width, throughput falls with the limit. After a deep cut, no doubt could hide that.
        boolean deep = working < 0.4 * lastPerSecond * lastLatency || (!hasDipped && working > 30);
        boolean stillQueued =
                working >= 2 && latency < lastLatency && perSecond > (deep ? 0.85 : 0.92 * doubt) * lastPerSecond;
        boolean confirms = hasDipped && !stillQueued && Math.abs(Math.log(latency / bareLatency)) < 2 * error();
        boolean clipped = latency > 4 * scale;
        boolean surprises = latency > 1.5 * doubt * bareLatency;
        bareLatency = confirms ? (bareLatency + latency) / 2 : latency;
        if (refused > 0 && stillQueued) {
            dip(0.55 * working, standing);
            return;
        }
        step = surprises ? Step.GROW : scatter < 1.5 ? Step.TRY_LEAN : Step.HOLD;
        hasDipped = true;
        scale = bareLatency;
        roundsToDip = clipped ? 0 : roundsBetweenDips;
        roundsBetweenDips = Math.min(MOST_ROUNDS_BETWEEN_DIPS, 2 * roundsBetweenDips);
        widest = Math.max(working, Math.min(1.5 * working, lastPerSecond * bareLatency));
        limit = standing + (step == Step.TRY_LEAN ? withLittleHeadroom(widest) : withHeadroom(widest));
        widest /= doubt;
    }

    private void relax(double working, double standing) {
        step = Step.HOLD;
        bareLatency = Math.min(bareLatency, round.latency() * (1 + 2 * error()));
        double width = Math.max(widest, working * Math.min(1, bareLatency / round.latency()));
        double ample = standing + (refused < FEW_REFUSED * round.calls ? 1.5 : 1.2) * withHeadroom(width);
        boolean roomy = refused == 0 && round.latency() < 1.5 * bareLatency;
        limit = roomy ? Math.max(ample, 1.5 * limit) : ample;
        roomyRounds = roomy ? roomyRounds + 1 : 0;
    }
}
