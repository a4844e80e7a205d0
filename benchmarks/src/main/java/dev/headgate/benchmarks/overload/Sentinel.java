package dev.headgate.benchmarks.overload;

import com.alibaba.csp.sentinel.AsyncEntry;
import com.alibaba.csp.sentinel.EntryType;
import com.alibaba.csp.sentinel.SphU;
import com.alibaba.csp.sentinel.slots.block.BlockException;
import com.alibaba.csp.sentinel.slots.system.SystemRule;
import com.alibaba.csp.sentinel.slots.system.SystemRuleManager;
import com.alibaba.csp.sentinel.util.AssertUtil;
import dev.headgate.simulation.overload.Gate;
import java.io.PrintStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.implementation.MethodCall;
import org.jspecify.annotations.Nullable;

/**
 * Sentinel's system rule. Its rules and statistics are those of the whole process, so there is one gate at a time. It
 * takes no clock, so the one class through which it reads the time is defined here before it can load its own.
 */
public final class Sentinel {
    /** Longer than any of its statistics last. */
    private static final long REST_MILLIS = 600_000;

    private static volatile LongSupplier millis = () -> 0;

    static {
        System.setProperty("csp.sentinel.log.dir", "benchmarks/target/sentinel");
        // Its cap on latencies, 5 s by default, would hide a queue of the slowest service.
        System.setProperty("csp.sentinel.statistic.max.rt", "600000");
        try {
            MethodHandles.privateLookupIn(AssertUtil.class, MethodHandles.lookup())
                    .defineClass(new ByteBuddy()
                            .subclass(Object.class)
                            .name("com.alibaba.csp.sentinel.util.TimeUtil")
                            .defineMethod("currentTimeMillis", long.class, Modifier.PUBLIC | Modifier.STATIC)
                            .intercept(MethodCall.invoke(Sentinel.class.getMethod("millis")))
                            .make()
                            .getBytes());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Sentinel's clock", e);
        }
        // It greets on standard output, where the tables go.
        PrintStream out = System.out;
        System.setOut(System.err);
        SystemRuleManager.loadRules(List.of());
        System.setOut(out);
    }

    private Sentinel() {}

    public static long millis() {
        return millis.getAsLong();
    }

    static Peer peer(String kind, String setting, Consumer<SystemRule> choose) {
        return new Peer("Sentinel, " + kind, setting, nanos -> {
            SystemRule rule = new SystemRule();
            choose.accept(rule);
            SystemRuleManager.loadRules(List.of(rule));
            // It estimates the capacity only while the machine's load, which it reads once a second, is above the
            // setting.
            for (int i = 0; i < 100 && SystemRuleManager.getCurrentSystemAvgLoad() <= 0; i++) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
            }
            long start = (millis() / REST_MILLIS + 2) * REST_MILLIS - nanos.getAsLong() / 1_000_000;
            millis = () -> start + nanos.getAsLong() / 1_000_000;
            return Sentinel::enter;
        });
    }

    private static Gate.@Nullable Permit enter() {
        try {
            AsyncEntry entry = SphU.asyncEntry("service", EntryType.IN);
            return success -> entry.exit();
        } catch (BlockException e) {
            return null;
        }
    }
}
