package dev.headgate.benchmarks.overload;

import dev.headgate.Headgate;
import dev.headgate.servlet.RateLimitFilter;
import dev.headgate.testbed.Ports;
import dev.headgate.testbed.Table;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/**
 * Offers an adaptive rule on Jetty three times the capacity of the workers behind it, of which a fifth of the capacity is
 * critical. Requests leave at random times, whatever has become of earlier ones, and are timed from when they were due.
 */
public final class PriorityBench {
    private static final int WORKERS = 12;
    private static final long SERVICE_NANOS = 20_000_000;
    private static final double CAPACITY = WORKERS * 1e9 / SERVICE_NANOS;
    private static final double CRITICAL = 0.2;
    private static final int CLIENTS = 256;
    private static final int QUIET_SECONDS = 10;
    private static final int SECONDS = Integer.getInteger("seconds", 40);

    private static final class Backend extends HttpServlet {
        private final Semaphore workers = new Semaphore(WORKERS, true);

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            workers.acquireUninterruptibly();
            sleepUntil(System.nanoTime() + SERVICE_NANOS);
            workers.release();
        }
    }

    private static final class Traffic {
        final AtomicInteger sent = new AtomicInteger();
        final AtomicInteger refused = new AtomicInteger();
        final List<Long> served = Collections.synchronizedList(new ArrayList<>());

        void get(URI uri, long dueAt) {
            sent.incrementAndGet();
            try {
                var connection = (HttpURLConnection) uri.toURL().openConnection();
                connection.setReadTimeout(10_000);
                int status = connection.getResponseCode();
                try (InputStream body = status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
                    if (body != null) {
                        body.readAllBytes();
                    }
                }
                if (status == 200) {
                    served.add(System.nanoTime() - dueAt);
                } else if (status == 503) {
                    refused.incrementAndGet();
                }
            } catch (IOException e) {
                // It shows as neither served nor refused.
            }
        }

        void addTo(Table table, String rule, String name, int seconds) {
            Collections.sort(served);
            table.row(
                    rule,
                    name,
                    sent.get(),
                    String.format(Locale.ROOT, "%.2f%%", 100.0 * served.size() / sent.get()),
                    refused.get(),
                    sent.get() - refused.get() - served.size(),
                    String.format(Locale.ROOT, "%.0f%%", 100 * served.size() / CAPACITY / seconds),
                    served.isEmpty() ? "" : served.get(served.size() * 99 / 100) / 1_000_000 + " ms");
        }
    }

    private PriorityBench() {}

    public static void main(String[] args) throws Exception {
        System.setProperty("http.maxConnections", Integer.toString(CLIENTS));
        var table = new Table(
                "Critical traffic at three times the capacity, over HTTP",
                "rule",
                "traffic",
                "sent",
                "served",
                "refused",
                "failed",
                "of the capacity",
                "p99");
        run(table, "adaptive", "off", Math.max(1, SECONDS / 4));
        run(table, "with priority", "{critical: {paths: [/checkout]}}", SECONDS);
        table.print();
    }

    private static void run(Table table, String name, String priority, int seconds) throws Exception {
        String rules = "rules: [{name: backend, paths: [/*], algorithm: adaptive, priority: " + priority + "}]";
        var server = new Server(new QueuedThreadPool(2 * CLIENTS));
        try (Headgate headgate = Headgate.builder().configText(rules).build()) {
            var connector = new ServerConnector(server);
            connector.setHost(Ports.LOOPBACK);
            connector.setAcceptQueueSize(CLIENTS);
            server.addConnector(connector);
            var context = new ServletContextHandler();
            context.addServlet(new ServletHolder(new Backend()), "/*");
            context.addFilter(
                    new FilterHolder(new RateLimitFilter(headgate)), "/*", EnumSet.of(DispatcherType.REQUEST));
            server.setHandler(context);
            server.start();
            URI site = URI.create("http://" + Ports.LOOPBACK + ":" + connector.getLocalPort());
            ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
            Traffic critical = new Traffic();
            Traffic normal = new Traffic();
            offer(clients, site, 0.5, QUIET_SECONDS, new Traffic(), new Traffic());
            offer(clients, site, 3, seconds, critical, normal);
            clients.shutdown();
            if (!clients.awaitTermination(15, TimeUnit.SECONDS)) {
                clients.shutdownNow();
                throw new IllegalStateException("The clients have fallen behind; the machine is too busy to measure");
            }
            critical.addTo(table, name, "checkout", seconds);
            normal.addTo(table, name, "the rest", seconds);
        } finally {
            server.stop();
        }
    }

    private static void offer(
            ExecutorService clients, URI site, double load, int seconds, Traffic critical, Traffic normal) {
        var random = new SplittableRandom(1);
        URI checkout = site.resolve("/checkout");
        URI browse = site.resolve("/browse");
        long due = System.nanoTime();
        for (long end = due + TimeUnit.SECONDS.toNanos(seconds); due < end; ) {
            due += (long) (-Math.log(1 - random.nextDouble()) * 1e9 / (load * CAPACITY));
            sleepUntil(due);
            long dueAt = due;
            boolean isCritical = random.nextDouble() < CRITICAL / load;
            clients.execute(() -> (isCritical ? critical : normal).get(isCritical ? checkout : browse, dueAt));
        }
    }

    private static void sleepUntil(long time) {
        for (long left = time - System.nanoTime(); left > 0; left = time - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }
}
