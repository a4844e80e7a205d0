package dev.headgate.benchmarks.load;

import dev.headgate.benchmarks.load.Answers.Answer;
import dev.headgate.benchmarks.load.Answers.Verdict;
import dev.headgate.benchmarks.load.Workload.Arrival;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** One workload being sent to one fleet. Requests leave on time, whether or not earlier ones have been answered. */
public final class Run {
    /** Runs each task at once, on threads that do not keep the JVM alive. */
    public static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "load");
        thread.setDaemon(true);
        return thread;
    });

    /** The default pool of a Servlet container. Past it, requests wait for a thread. */
    private static final int THREADS_PER_NODE = 200;

    private final Workload workload;
    private final Fleet fleet;
    private final Stopwatch clock;
    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final CompletableFuture<Void> finished;

    /** Starts sending. */
    public Run(Workload workload, Fleet fleet, Stopwatch clock) {
        this.workload = workload;
        this.fleet = fleet;
        this.clock = clock;
        finished = CompletableFuture.allOf(workload.arrivals().stream()
                .mapToInt(Arrival::node)
                .distinct()
                .mapToObj(node -> CompletableFuture.runAsync(() -> sendTo(node), THREADS))
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Waits for all of the runs, and pools their answers. */
    public static Answers awaitAll(Collection<Run> runs) {
        return new Answers(
                runs.stream().flatMap(run -> run.await().all().stream()).toList());
    }

    private void sendTo(int node) {
        var threads = new Semaphore(THREADS_PER_NODE);
        for (Arrival arrival : workload.arrivals()) {
            if (arrival.node() == node) {
                clock.sleepUntil(arrival.second());
                threads.acquireUninterruptibly();
                THREADS.execute(() -> {
                    try {
                        answers.add(ask(arrival));
                    } finally {
                        threads.release();
                    }
                });
            }
        }
        threads.acquireUninterruptibly(THREADS_PER_NODE);
    }

    private Answer ask(Arrival arrival) {
        double asked = clock.seconds();
        Verdict verdict;
        try {
            verdict = fleet.admits(arrival.node(), arrival.key()) ? Verdict.ADMITTED : Verdict.REJECTED;
        } catch (Exception e) {
            verdict = Verdict.FAILED;
        }
        return new Answer(arrival.node(), asked, clock.seconds(), verdict);
    }

    public Workload workload() {
        return workload;
    }

    public Answers soFar() {
        return new Answers(List.copyOf(answers));
    }

    public Answers await() {
        finished.join();
        return soFar();
    }

    /** What the fleet admitted, in percent of what the reference admits. */
    public double servedPercent() {
        return 100.0 * await().admitted() / workload.reference();
    }
}
