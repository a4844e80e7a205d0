package dev.headgate.internal.engine;

import dev.headgate.internal.share.Census;
import dev.headgate.internal.share.Census.Row;
import dev.headgate.internal.share.Census.Want;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One division of a key's limit among its flows, from their demand here and on the other nodes. It sets their parts. */
final class Allotment {
    /** What is kept for a class or a tenant that has not been seen, as a part of the limit. */
    private static final int UNSEEN_PART = 100;

    // The margin for light flows, in standard deviations: where a wait makes up for bad luck, and where it cannot.
    private static final double WAITING_MARGIN = 0.7;
    private static final double HASTY_MARGIN = 2.5;

    /** A pace that is known from a few requests may well be higher. */
    private static final double EARLY_MARGIN = 1.5;

    /** By class: what a light flow leaves free, what a heavy one does, and what it does before the limit is short. */
    final Reserve[] beforeLight = new Reserve[Levels.CLASSES];

    final Reserve[] beforeHeavy = new Reserve[Levels.CLASSES];
    final Reserve[] foreseen = new Reserve[Levels.CLASSES];

    /** By class: what heavy flows lack of their parts. */
    final double[] lacking = new double[Levels.CLASSES];

    final Levels levels = new Levels();

    /** The most that a heavy flow sends at once. */
    double heavyBurst;

    private final Collection<Flow> flows;
    private final Map<List<Long>, Double> elsewhere = new HashMap<>();
    private final double[] untracked;

    /** What this node should hold of the limit: for its light flows, for its heavy ones, and for the light ones' chance. */
    private double lightDue;

    private double heavyDue;
    private double lightVariance;
    private double evenVariance;
    private double divisible;
    private double own;
    private int lowestHeavy = -1;

    /** @param untracked by class, the demand of flows that there was no room to keep */
    Allotment(Collection<Flow> flows, double[] untracked, List<Row> others) {
        this.flows = flows;
        this.untracked = untracked;
        for (Row row : others) {
            divisible -= row.margin();
            for (Want want : row.wants()) {
                if (want.tenants() == 1) {
                    elsewhere.merge(List.of((long) want.rank(), want.tenant()), want.demand(), Double::sum);
                } else {
                    levels.add(want.rank(), want.demand(), want.tenants());
                }
            }
        }
    }

    /** @param perSpan what an arrival in a span counts for in the limit, or 0 if peaks say nothing of it */
    void divide(int limit, double ownMargin, double perSpan, long now) {
        Map<List<Long>, Double> onlyElsewhere = new HashMap<>(elsewhere);
        for (Flow flow : flows) {
            levels.add(flow.rank(), flow.demand + elsewhere(flow), 1);
            onlyElsewhere.remove(keyOf(flow));
            own += flow.demand;
        }
        onlyElsewhere.forEach((id, demand) -> levels.add(id.get(0).intValue(), demand, 1));
        for (int rank = 0; rank < Levels.CLASSES; rank++) {
            levels.add(rank, untracked[rank], crowdOf(rank));
        }
        divisible = Math.max(limit / 2.0, divisible + limit - ownMargin);
        levels.divide(divisible);
        for (int rank = 0; rank < Levels.CLASSES; rank++) {
            own += untracked[rank];
            heavyDue += Math.min(untracked[rank], levels.of(rank) * crowdOf(rank));
        }
        flows.forEach(flow -> allot(flow, limit, perSpan, now));
    }

    /** A flow that was not kept was among the least active, so each is taken to have asked for little. */
    private int crowdOf(int rank) {
        return (int) Math.max(2, Math.ceil(untracked[rank]));
    }

    private void allot(Flow flow, int limit, double perSpan, long now) {
        double level = levels.of(flow.rank());
        double everywhere = flow.demand + elsewhere(flow);
        boolean served = everywhere <= level && level > 0;
        flow.allot(served ? level - elsewhere(flow) : level * flow.demand / Math.max(everywhere, 1e-9), limit);
        flow.light = served && flow.arrivals.peak() * perSpan <= Math.max(level, flow.arrivals.lastCost());
        if (served) {
            lightDue += flow.demand;
            lightVariance += flow.demand * flow.arrivals.burst();
            evenVariance += flow.demand * flow.arrivals.lastCost();
        } else {
            heavyDue += flow.part;
            heavyBurst = Math.max(heavyBurst, flow.part > 0 ? flow.arrivals.burst() : 0);
        }
        if (!flow.light) {
            lowestHeavy = Math.max(lowestHeavy, flow.rank());
            lacking[flow.rank()] += Math.max(0, Math.min(flow.part, flow.demand) - flow.used(now));
        }
    }

    /** @param steadySpanNanos the window's length, if flows that are new can be expected to keep their pace; else 0 */
    void reserve(Limiter limiter, int room, int cost, Reserve.Bursts bursts, long steadySpanNanos, long now) {
        double unseen = room >= UNSEEN_PART / 2L * cost ? Math.max(cost, room / UNSEEN_PART) : 0;
        Reserve ahead = new Reserve(bursts);
        double steadyAhead = 0;
        int classesAhead = 0;
        for (int rank = 0; rank < Levels.CLASSES; rank++) {
            // Heavy flows keep the whole margin free, and a light one may dip into it: or it would be shed as often as
            // they.
            beforeLight[rank] = ahead.copy(0.55);
            ahead.addSteady(untracked[rank]);
            Reserve heavy = ahead.copy(classesAhead > 1 ? 1.25 : 1);
            heavy.atLeast(limiter.rule.fairBy().isEmpty() ? 0 : unseen);
            double steadyLight = steadyAhead;
            boolean present = false;
            for (Flow flow : flows) {
                if (flow.rank() == rank) {
                    double steady =
                            steadySpanNanos > 0 && flow.isSteady(steadySpanNanos, now) && flow.demand <= room / 4.0
                                    ? flow.demand * (flow.arrivals.isYoung() ? EARLY_MARGIN : 1)
                                    : 0;
                    ahead.add(flow);
                    present = true;
                    steadyAhead += steady;
                    if (flow.light && flow.demand < levels.of(rank)) {
                        heavy.add(flow);
                        steadyLight += steady;
                    }
                }
            }
            beforeHeavy[rank] = heavy;
            classesAhead += present ? 1 : 0;
            foreseen[rank] = new Reserve(bursts);
            foreseen[rank].addSteady(Math.min(steadyLight, room / 4.0));
            ahead.atLeast(limiter.rule.priority().isEmpty() ? 0 : unseen);
        }
    }

    /** Whether this class, or a lower one, has a heavy flow. */
    boolean hasHeavyFrom(int rank) {
        return lowestHeavy >= rank;
    }

    /** Returns the room that this node needs for the chance of its light flows, and cannot take from its heavy ones. */
    double margin(boolean canWait) {
        double chance = canWait ? WAITING_MARGIN * Math.sqrt(evenVariance) : HASTY_MARGIN * Math.sqrt(lightVariance);
        return Math.max(0, chance - heavyDue);
    }

    /** Returns how much of the limit this node should hold, besides its margin. What nobody asks for goes by demand. */
    double due() {
        double spare = Math.max(0, divisible - levels.total());
        return lightDue + heavyDue + spare * own / Math.max(levels.total(), 1e-9);
    }

    /** Returns what to tell the other nodes: the heaviest flows by name, and the rest of each class as one. */
    List<Want> wants() {
        List<Flow> sorted = new ArrayList<>(flows);
        sorted.removeIf(flow -> flow.demand == 0);
        sorted.sort(Comparator.comparingDouble(flow -> -flow.demand));
        List<Want> wants = new ArrayList<>();
        double[] rest = untracked.clone();
        int[] tenants = new int[Levels.CLASSES];
        for (Flow flow : sorted) {
            if (wants.size() < Census.MOST_NAMED) {
                wants.add(new Want(flow.rank(), flow.id.tenant(), 1, flow.demand));
            } else {
                rest[flow.rank()] += flow.demand;
                tenants[flow.rank()]++;
            }
        }
        for (int rank = 0; rank < Levels.CLASSES; rank++) {
            if (rest[rank] > 0) {
                wants.add(new Want(rank, 0, tenants[rank] + crowdOf(rank), rest[rank]));
            }
        }
        return wants;
    }

    private double elsewhere(Flow flow) {
        return elsewhere.isEmpty() ? 0 : elsewhere.getOrDefault(keyOf(flow), 0.0);
    }

    private static List<Long> keyOf(Flow flow) {
        return List.of((long) flow.rank(), flow.id.tenant());
    }
}
