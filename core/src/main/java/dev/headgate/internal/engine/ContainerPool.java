package dev.headgate.internal.engine;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

/** The size of the current thread's pool on servers where that is small. Elsewhere it is {@code Integer.MAX_VALUE}. */
final class ContainerPool {
    private static final String WILDFLY = "(.+) task-\\d+";
    private static final String LIBERTY = "Default Executor-thread-";

    private ContainerPool() {}

    /** WildFly has at most 16 threads for each core, unless it is told otherwise. */
    static int largest() {
        String thread = Thread.currentThread().getName();
        try {
            if (thread.matches(WILDFLY)) {
                MBeanServer server = ManagementFactory.getPlatformMBeanServer();
                String worker = thread.replaceFirst(WILDFLY, "org.xnio:type=Xnio,provider=\"nio\",worker=\"$1\"");
                return (Integer) server.getAttribute(new ObjectName(worker), "MaxWorkerPoolSize");
            }
        } catch (JMException | SecurityException e) {
            // Then only the setting counts.
        }
        return Integer.MAX_VALUE;
    }

    /** Liberty has no bound, but starts with a few threads and takes seconds to add one. */
    static int present() {
        if (!Thread.currentThread().getName().startsWith(LIBERTY)) {
            return Integer.MAX_VALUE;
        }
        Thread[] group = new Thread[2 * Thread.activeCount()];
        return (int) Arrays.stream(group, 0, Thread.enumerate(group))
                .filter(thread -> thread.getName().startsWith(LIBERTY))
                .count();
    }
}
