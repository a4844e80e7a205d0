package dev.headgate.benchmarks.overload;

import dev.headgate.simulation.overload.Answers;
import dev.headgate.simulation.overload.Gate;
import dev.headgate.simulation.overload.Scenarios;
import dev.headgate.simulation.overload.Stage;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** All limiters at once, in real time, with the same arrivals. Each has a pool of threads that sleep for a request. */
final class RealRun {
    private final List<Stage> stages;
    private final long origin = System.nanoTime();
    private volatile long serviceNanos;

    /** One limiter and its service. */
    record Lane(Peer peer, Gate gate, ExecutorService pool, List<Answers> answers, Timeline timeline) {}

    RealRun(List<Stage> stages) {
        this.stages = stages;
    }

    List<Lane> run(List<Peer> peers) {
        List<Lane> lanes = peers.stream()
                .map(peer -> new Lane(
                        peer,
                        peer.open().apply(this::nanos),
                        Executors.newFixedThreadPool(stages.get(0).workers()),
                        Stream.generate(Answers::new).limit(stages.size()).toList(),
                        new Timeline(peer.name(), stages)))
                .toList();
        var random = new SplittableRandom(1);
        long start = nanos();
        double seconds = 0;
        double end = 0;
        for (int i = 0; i < stages.size(); i++) {
            Stage stage = stages.get(i);
            serviceNanos = (long) (stage.serviceSeconds() * 1e9);
            for (end += stage.seconds(); seconds < end; seconds += random.nextExponential() / stage.perSecond()) {
                sleepUntil(start + (long) (seconds * 1e9));
                for (Lane lane : lanes) {
                    arrive(lane, List.of(lane.answers.get(i), lane.timeline.at(seconds)));
                }
            }
        }
        // What is still queued by then gets no answer.
        sleepUntil(nanos() + Scenarios.DEADLINE * serviceNanos);
        lanes.forEach(lane -> lane.pool.shutdownNow());
        return lanes;
    }

    private void arrive(Lane lane, List<Answers> records) {
        long began = nanos();
        Gate.Permit permit = lane.gate.enter();
        records.forEach(answers -> answers.offer(permit != null));
        if (permit != null) {
            lane.pool.execute(() -> {
                sleepUntil(nanos() + serviceNanos);
                permit.end(true);
                double took = (nanos() - began) / 1e9;
                records.forEach(answers -> answers.serve(took));
            });
        }
    }

    private long nanos() {
        return System.nanoTime() - origin;
    }

    private void sleepUntil(long time) {
        while (nanos() < time) {
            LockSupport.parkNanos(time - nanos());
        }
    }
}
