package dev.headgate.internal.engine;

import static dev.headgate.internal.engine.OneNode.perUser;

import dev.headgate.decision.Decision;
import dev.headgate.rule.Rule;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.StressOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lincheck races requests whose plans overlap, and lock their common counters in opposite orders. */
public class LinearizabilityTest {
    private static final Rule TENANT = perUser("tenant", 4).by("tenant").build();
    /** The same counters, but its cost function puts it last in a chain. */
    private static final Rule DEAR_TENANT =
            perUser("tenant", 4).by("tenant").costFunction("one").build();

    private static final Rule USER = perUser("user", 2).build();

    @Test
    void racingRequestsAreChargedToAllRulesOrNoneAsIfOneByOne(@TempDir Path folder) throws Exception {
        // Lincheck rewrites every class that is loaded, which takes long after other tests have run.
        OwnJvm.assertSucceeds(LinearizabilityTest.class, "-XX:TieredStopAtLevel=1", folder);
    }

    public static void main(String[] args) {
        new StressOptions()
                .iterations(8)
                .invocationsPerIteration(100)
                .threads(2)
                .actorsBefore(1)
                .actorsPerThread(4)
                .actorsAfter(2)
                .sequentialSpecification(Counts.class)
                .check(Node.class);
    }

    public static final class Node {
        private final OneNode node = new OneNode();
        private final Engine engine = node.engine;
        private final Requests tenantFirst = node.chain(engine, List.of(TENANT, USER));
        private final Requests userFirst = node.chain(engine, List.of(DEAR_TENANT, USER));
        private final Caller tenant = Caller.of(engine, TENANT);

        @Operation
        public long request(boolean ann, boolean reversed) {
            Decision decision = (reversed ? userFirst : tenantFirst)
                    .decide(Map.of("one", "1", "tenant", "t", "user", ann ? "ann" : "bob"));
            return decision.allowed()
                    ? decision.remaining(reversed ? 1 : 0) * 10 + decision.remaining(reversed ? 0 : 1)
                    : -1;
        }

        @Operation
        public boolean tenantAlone() {
            return tenant.acquire("t", 1).allowed();
        }

        @Operation
        public long tenantQuota() {
            return tenant.quota("t").remaining();
        }
    }

    public static final class Counts {
        private final int[] users = {2, 2};
        private int tenant = 4;

        public long request(boolean ann, boolean reversed) {
            int user = ann ? 0 : 1;
            return tenant > 0 && users[user] > 0 ? --tenant * 10L + --users[user] : -1;
        }

        public boolean tenantAlone() {
            boolean fits = tenant > 0;
            tenant -= fits ? 1 : 0;
            return fits;
        }

        public long tenantQuota() {
            return tenant;
        }
    }
}
