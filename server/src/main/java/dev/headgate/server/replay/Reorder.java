package dev.headgate.server.replay;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;

/** Holds lines back, as many as fit its room, and hands them on by time. Those of one time keep their order. */
final class Reorder {
    /** What the objects of a line take beside its text. */
    private static final int OVERHEAD_BYTES = 400;

    private record Held(LogLine line, long nanos, long arrival, int bytes) {}

    private static final Comparator<Held> ORDER =
            Comparator.comparingLong(Held::nanos).thenComparingLong(Held::arrival);

    /** Most lines come in order, and need no heap. */
    private final Deque<Held> inOrder = new ArrayDeque<>();

    private final Queue<Held> stragglers = new PriorityQueue<>(ORDER);
    private final Consumer<LogLine> out;
    private long room;
    private long arrivals;
    private long handedOn;

    Reorder(long bytes, Consumer<LogLine> out) {
        this.room = bytes;
        this.out = out;
    }

    /** Returns false, and drops the line, if a later one has been handed on already. */
    boolean add(LogLine line, int length) {
        if (line.epochNanos() < handedOn) {
            return false;
        }
        Held held = new Held(line, line.epochNanos(), arrivals++, length + OVERHEAD_BYTES);
        (inOrder.isEmpty() || inOrder.getLast().nanos <= held.nanos ? inOrder : stragglers).add(held);
        room -= held.bytes;
        while (room < 0) {
            handOn();
        }
        return true;
    }

    void drain() {
        while (!inOrder.isEmpty()) {
            handOn();
        }
    }

    /** The latest line is always among those in order, so they are the last to run out. */
    private void handOn() {
        boolean straggler = !stragglers.isEmpty() && ORDER.compare(stragglers.element(), inOrder.element()) < 0;
        Held first = straggler ? stragglers.remove() : inOrder.remove();
        room += first.bytes;
        handedOn = first.nanos;
        out.accept(first.line);
    }
}
