package dev.headgate.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;

/** The threads of one link, shared by its clients. Each starts when it is first needed. */
final class LinkThreads {
    private static final long STOP_MILLIS = 5_000;

    private final Queue<Thread> made = new ConcurrentLinkedQueue<>();

    private final EventLoop io = loop(named("io"));
    private final ExecutorService listeners = Executors.newSingleThreadExecutor(named("notices"));
    private final ScheduledExecutorService master = Executors.newSingleThreadScheduledExecutor(named("master"));
    private final ScheduledExecutorService replica = Executors.newSingleThreadScheduledExecutor(named("replica"));

    /**
     * A bare loop, not a group: ending a group starts Netty's global thread, which outlives close() by a second. Netty
     * 4.1, which comes with Redisson 3, has only groups.
     */
    @SuppressWarnings("deprecation")
    private static EventLoop loop(ThreadFactory thread) {
        try {
            return new SingleThreadIoEventLoop(null, thread, NioIoHandler.newFactory());
        } catch (NoClassDefFoundError netty41) {
            // Through the interface, whose next() has one signature in both versions.
            EventLoopGroup group = new NioEventLoopGroup(1, thread);
            return group.next();
        }
    }

    private ThreadFactory named(String job) {
        ThreadFactory factory = new DefaultThreadFactory("headgate-redis-" + job, true);
        return task -> {
            Thread thread = factory.newThread(task);
            made.add(thread);
            return thread;
        };
    }

    /** Reads, writes and times out calls. It must never block. */
    EventLoop io() {
        return io;
    }

    /** Runs subscribers. */
    ExecutorService listeners() {
        return listeners;
    }

    /** Connects and subscribes to the master, which blocks. */
    ScheduledExecutorService master() {
        return master;
    }

    /** Does the same for the replica, so that a dead one never holds up the other. */
    ScheduledExecutorService replica() {
        return replica;
    }

    /** Stops the updates of the clients, then the clients, then the threads that they run on. */
    @SuppressWarnings("FutureReturnValueIgnored") // The loop's end is awaited below.
    void stop(Runnable closeClients) {
        master.shutdownNow();
        replica.shutdownNow();
        await(master, replica);
        try {
            closeClients.run();
        } finally {
            io.shutdownGracefully(0, 1, SECONDS);
            await(io);
            listeners.shutdownNow();
            joinAll();
        }
    }

    /** An executor reports its end from its own thread, which a container that looks for leaks may then still see. */
    private void joinAll() {
        try {
            for (Thread thread : made) {
                thread.join(STOP_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void await(ExecutorService... executors) {
        try {
            for (ExecutorService executor : executors) {
                executor.awaitTermination(STOP_MILLIS, MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
