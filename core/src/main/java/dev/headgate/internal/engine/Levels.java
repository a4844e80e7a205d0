package dev.headgate.internal.engine;

import dev.headgate.annotations.Priority;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Divides a limit: each class gets what the higher ones leave, and its tenants get equal parts unless they need less. */
final class Levels {
    static final int CLASSES = Priority.values().length;

    private record Claimant(int rank, double each, int tenants) {}

    private final List<Claimant> wants = new ArrayList<>();
    private final double[] levels = new double[CLASSES];
    private double total;

    /** Adds tenants of a class that ask for this much between them. */
    void add(int rank, double demand, int tenants) {
        if (demand > 0) {
            wants.add(new Claimant(rank, demand / tenants, tenants));
            total += demand;
        }
    }

    void divide(double limit) {
        wants.sort(Comparator.comparingInt(Claimant::rank).thenComparingDouble(Claimant::each));
        long[] rivals = new long[CLASSES];
        wants.forEach(want -> rivals[want.rank] += want.tenants);
        double left = Math.max(0, limit);
        Arrays.fill(levels, left);
        for (Claimant want : wants) {
            double equal = left / rivals[want.rank];
            double given = Math.min(want.each, equal);
            left = Math.max(0, left - given * want.tenants);
            rivals[want.rank] -= want.tenants;
            // The last of a class is its heaviest, who could have what is left as well.
            Arrays.fill(levels, want.rank, CLASSES, left);
            levels[want.rank] = given + left;
        }
    }

    /** Returns the most that one tenant of a class gets. */
    double of(int rank) {
        return levels[rank];
    }

    double total() {
        return total;
    }
}
