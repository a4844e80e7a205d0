package dev.headgate.benchmarks.decisions;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** One thread's place in a cycle of requests. The keys are made beforehand, so no contender pays for them. */
@State(Scope.Thread)
public class Traffic {
    private static final int CYCLE = 1 << 20;

    private int place = ThreadLocalRandom.current().nextInt();

    int next() {
        return place++ & (CYCLE - 1);
    }

    static <T> List<T> distinct(int count, IntFunction<T> key) {
        return IntStream.range(0, count).mapToObj(key).toList();
    }

    static String user(int number) {
        return "user-" + (1_000_000 + number);
    }

    static String address(int number) {
        return "11." + (number >> 16) + "." + (number >> 8 & 255) + "." + (number & 255);
    }

    /** A cycle in which keys follow Zipf's law: the nth is asked for 1/n as often as the first. */
    static <T> T[] skewed(List<T> keys, IntFunction<T[]> array) {
        double[] upTo = IntStream.rangeClosed(1, keys.size())
                .mapToDouble(rank -> 1.0 / rank)
                .toArray();
        Arrays.parallelPrefix(upTo, Double::sum);
        return new Random(1)
                .doubles(CYCLE, 0, upTo[upTo.length - 1])
                .mapToInt(draw -> Arrays.binarySearch(upTo, draw))
                .mapToObj(found -> keys.get(found < 0 ? -found - 1 : found))
                .toArray(array);
    }
}
