package dev.headgate.internal.engine;

import java.util.Arrays;

/**
 * Measures what is asked for, refused or not: how much in a span, and how unevenly. A span is {@link #TICKS} ticks. The
 * mean remembers several spans, but follows at once a change that chance cannot explain.
 */
final class Arrivals {
    static final int TICKS = 16;

    private static final int REMEMBERED_TICKS = 8 * TICKS;
    private static final double KEPT = 1 - 1.0 / REMEMBERED_TICKS;
    private static final double BEYOND_CHANCE = 4;

    private final float[] byTick = new float[TICKS];
    private long tick;
    private int age;
    private int silence;
    private int lastCost = 1;
    private double recent;
    private double mean;
    private double peak;

    // Variance is taken from the steps between ticks, which a change of the mean hardly touches.
    private double total;
    private double squaredSteps;

    Arrivals(long tick) {
        this.tick = tick;
    }

    void add(int cost) {
        byTick[at(0)] += cost;
        recent += cost;
        lastCost = cost;
        silence = 0;
    }

    /** Takes back what turned out not to count, from the latest ticks. */
    void withdraw(int cost) {
        double left = cost;
        for (int ago = 0; ago < TICKS && left > 0; ago++) {
            float taken = (float) Math.min(left, byTick[at(ago)]);
            byTick[at(ago)] -= taken;
            left -= taken;
        }
        recent -= cost - left;
    }

    void advance(long to) {
        if (to - tick > 2 * REMEMBERED_TICKS) {
            Arrays.fill(byTick, 0);
            recent = mean = peak = total = squaredSteps = 0;
            age = 0;
            tick = to;
        }
        while (tick < to) {
            double last = byTick[at(0)];
            double step = last - byTick[at(1)];
            total = total * KEPT + last;
            squaredSteps = squaredSteps * KEPT + step * step / 2;
            age = Math.min(REMEMBERED_TICKS, age + 1);
            mean = age <= TICKS ? recent : mean + (recent - mean) / (age - TICKS + 1);
            peak = Math.max(recent, peak * KEPT);
            if (surprises() || mean * silence++ > BEYOND_CHANCE * TICKS * burst()) {
                mean = peak = recent;
                age = Math.min(age, TICKS + TICKS / 2);
            }
            tick++;
            recent = Math.max(0, recent - byTick[at(0)]);
            byTick[at(0)] = 0;
        }
    }

    private boolean surprises() {
        return Math.abs(recent - mean) > BEYOND_CHANCE * Math.sqrt(burst() * mean) + burst();
    }

    private int at(int ago) {
        return (int) (tick - ago) & (TICKS - 1);
    }

    /** Returns what is expected in a span. */
    double mean() {
        return recent > mean && (isYoung() || surprises()) ? recent : mean;
    }

    /** Whether it has been measured for less than a span. */
    boolean isYoung() {
        return age < TICKS;
    }

    /** Returns what has come in the last span, short of a tick. */
    double recent() {
        return recent;
    }

    /** Returns what came in one tick, of which 0 is the present one. */
    double ago(int ticks) {
        return byTick[at(ticks)];
    }

    /** Returns the most that a span has brought of late. */
    double peak() {
        return Math.max(recent, peak);
    }

    /** Returns how much comes at once: the variance over the mean, which for random arrivals is one request's cost. */
    double burst() {
        return Math.max(lastCost, total > 0 ? squaredSteps / total : 0);
    }

    boolean isBursty() {
        return burst() > 2.5 * lastCost;
    }

    int lastCost() {
        return lastCost;
    }

    /** Whether nothing has come for so long that nothing is expected. */
    boolean hasEnded() {
        return recent == 0 && (silence >= 2 * REMEMBERED_TICKS || total == 0);
    }
}
