package dev.headgate.simulation.overload;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;

/**
 * Takes a service and its gate through some stages, on a virtual clock. The seed fixes when each request comes and how
 * much work it is, whatever the gate does.
 */
public final class Trial {
    private static final double FAILURE_SECONDS = 0.001;

    private record Event(double at, Runnable task) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return Double.compare(at, other.at);
        }
    }

    private final List<Stage> stages;
    private final SplittableRandom random;
    private final Queue<Event> timers = new PriorityQueue<>();

    /** Ordered by the {@link #progress} at which each is done. */
    private final Queue<Event> running = new PriorityQueue<>();

    /** Each with its work in place of a time. */
    private final Queue<Event> queued = new ArrayDeque<>();

    private Stage stage;
    private double now;

    /** How much work a request would have had done, had it been running from the start. */
    private double progress;

    public Trial(long seed, List<Stage> stages) {
        this.stages = stages;
        this.stage = stages.get(0);
        this.random = new SplittableRandom(seed);
    }

    /** The time that the gate must go by. */
    public long nanos() {
        return (long) (now * 1e9);
    }

    /** Returns the answers to the requests that came in each stage. */
    public List<Answers> run(Gate gate) {
        return run(gate, time -> List.of());
    }

    /** The same, and adds each request to more answers, which the time of its arrival chooses. */
    public List<Answers> run(Gate gate, DoubleFunction<List<Answers>> more) {
        List<Answers> all = new ArrayList<>();
        for (Stage next : stages) {
            stage = next;
            Answers answers = new Answers();
            all.add(answers);
            double end = now + stage.seconds;
            for (double at = nextArrival(); at < end; at = nextArrival()) {
                runUntil(at);
                for (int i = 0; i < stage.burst; i++) {
                    arrive(gate, answers, more.apply(now));
                }
            }
            runUntil(end);
        }
        runUntil(Double.MAX_VALUE);
        return all;
    }

    private double nextArrival() {
        return now + random.nextExponential() * stage.burst / stage.perSecond;
    }

    private void arrive(Gate gate, Answers answers, List<Answers> more) {
        double shape = stage.shape.applyAsDouble(random);
        boolean fails = random.nextDouble() < stage.failingShare;
        boolean aside = random.nextDouble() < stage.asideShare;
        double spread = random.nextDouble(0.5, 1.5);
        Gate.Permit permit = gate.enter();
        answers.offer(permit != null);
        more.forEach(each -> each.offer(permit != null));
        if (permit == null) {
            return;
        }
        Call call = new Call(permit, answers, more);
        if (fails || aside) {
            timers.add(
                    new Event(now + (fails ? FAILURE_SECONDS : stage.asideSeconds * spread), () -> call.end(!fails)));
            return;
        }
        if (Double.isFinite(stage.timeout)) {
            timers.add(new Event(now + stage.timeout, () -> call.end(false)));
        }
        double delay = stage.delay;
        queued.add(new Event(shape, () -> timers.add(new Event(now + delay, () -> call.end(true)))));
    }

    private void runUntil(double end) {
        while (true) {
            while (!queued.isEmpty() && (stage.sharing || running.size() < stage.workers)) {
                Event next = queued.remove();
                running.add(new Event(progress + next.at * stage.meanWork, next.task));
            }
            double speed = speed();
            double done = speed == 0 ? Double.MAX_VALUE : now + Math.max(0, running.element().at - progress) / speed;
            double timer = timers.isEmpty() ? Double.MAX_VALUE : timers.element().at;
            double next = Math.min(end, Math.min(done, timer));
            if (next == Double.MAX_VALUE) {
                return;
            }
            progress += (next - now) * speed;
            now = next;
            if (next == end) {
                return;
            }
            (timer <= done ? timers : running).remove().task.run();
        }
    }

    private double speed() {
        if (stage.paused || running.isEmpty()) {
            return 0;
        }
        double crowd = Math.max(1, (double) (running.size() + queued.size()) / stage.workers);
        return 1 / (stage.sharing ? crowd : 1) / (1 + stage.collapse * (crowd - 1));
    }

    private final class Call {
        private final double began = now;
        private final Gate.Permit permit;
        private final Answers answers;
        private final List<Answers> more;
        private boolean ended;

        Call(Gate.Permit permit, Answers answers, List<Answers> more) {
            this.permit = permit;
            this.answers = answers;
            this.more = more;
        }

        void end(boolean success) {
            if (!ended) {
                ended = true;
                permit.end(success);
                if (success) {
                    answers.serve(now - began);
                    more.forEach(each -> each.serve(now - began));
                }
            }
        }
    }
}
