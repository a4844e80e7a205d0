package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.headgate.Headgate;
import dev.headgate.config.RedisSettings;
import dev.headgate.health.Health.State;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisCluster;
import dev.headgate.testbed.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** The manual's ACL, whole and with parts missing. */
@Execution(CONCURRENT)
class RightsTest extends NodeFixture {
    private static final String ACL = RedisPage.file("users.acl");
    private static final Path SCRIPTS = Path.of("src/main/resources/dev/headgate/redis");

    private static RedisServer grant(RedisServer redis, String changes) {
        String command = ACL.replaceFirst("user", "ACL SETUSER") + " " + changes;
        assertThat(redis.command(command.split(" "))).isEqualTo("OK");
        return redis;
    }

    private Headgate shop(UnaryOperator<RedisSettings.Builder> where) {
        return node(s -> where.apply(s.namespace("shop").username("shop").password("PASSWORD")));
    }

    @Test
    void theManualsAclIsEnoughForAServerAndItsReplica() {
        RedisServer master = grant(redis(), RedisPage.cell("A database") + " " + RedisPage.cell("The warning"));
        RedisServer replica = grant(resources.add(RedisServer.replicaOf(master.port())), "on");

        assertFullService(s -> s.master(master.uri() + "/2").replica(replica.uri()));
        Poll.until(
                "the nodes listen only on the replica",
                () -> master.command("PUBSUB", "CHANNELS", "hg1:*").isEmpty());

        assertNothingWasDenied(List.of(master, replica));
    }

    @Test
    void theManualsAclIsEnoughForACluster() {
        RedisCluster cluster = resources.add(RedisCluster.start());
        cluster.masters().forEach(node -> grant(node, RedisPage.cell("A cluster")));

        assertFullService(s -> s.cluster(cluster.uris()));

        assertNothingWasDenied(cluster.masters());
    }

    private void assertFullService(UnaryOperator<RedisSettings.Builder> where) {
        Headgate first = shop(where);
        Headgate second = shop(where);
        Poll.until(
                "both are members",
                () -> first.health().nodes() == 2 && second.health().nodes() == 2);

        assertThat(admitted(first, "ann", 30) + admitted(second, "ann", 90)).isBetween(100L, 105L);
        first.operations().usage("user", "ann");
        first.operations().governance().reset(OPS, "user", "ann");
        publishLimit(first, 7);
        Poll.until("the release has arrived", () -> second.operations().version() == 1);
        assertThat(first.health().problems()).isEmpty();
    }

    /** But for INFO, which is optional, and what Redisson tries in order to learn the kind of server. */
    private static void assertNothingWasDenied(List<RedisServer> servers) {
        for (RedisServer server : servers) {
            assertThat(commands("\nobject\n(.*)", server.command("ACL", "LOG")))
                    .allMatch(denied -> denied.matches("info|test1|pubsub.*"));
        }
    }

    @Test
    void theManualAndTheCheckupListTheCommandsThatScriptsRun() throws IOException {
        Set<String> run = new TreeSet<>();
        try (var scripts = Files.newDirectoryStream(SCRIPTS)) {
            for (Path script : scripts) {
                run.addAll(commands("\\bcall\\('([A-Z]+)'", Files.readString(script)));
            }
        }

        assertThat(commands("\\{ '([A-Z]+)'", Files.readString(SCRIPTS.resolve("checkup.lua"))))
                .isEqualTo(run);
        run.addAll(List.of("eval", "evalsha", "ping", "publish", "subscribe", "unsubscribe"));
        assertThat(commands("\\+(\\w+)", ACL)).isEqualTo(run);
    }

    private static Set<String> commands(String regex, String text) {
        return new TreeSet<>(Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(found -> found.group(1).toLowerCase(Locale.ROOT))
                .toList());
    }

    @Test
    void withoutChannelsNodesShareTheWholeLimitAndNameTheMendWhichNeedsNoRestart() {
        RedisServer redis = grant(redis(), "resetchannels");
        UnaryOperator<RedisSettings.Builder> where = s ->
                s.master(redis.uri()).reportInterval(Duration.ofMillis(500)).maxWait(Duration.ofSeconds(10));
        Headgate first = shop(where);
        Headgate second = shop(where);
        await(first, State.CONNECTED);

        assertThat(admitted(first, "ann", 120)).isBetween(100L, 105L);
        publishLimit(first, 7);
        Poll.until("the release has arrived", () -> second.operations().version() == 1);
        assertThat(second.operations().overview().toString()).contains("&hg1:shop:*");

        mend(redis, first);
        Poll.until(
                "the nodes listen",
                () -> redis.command("PUBSUB", "NUMSUB", "hg1:shop:notices").endsWith("2"));
    }

    @Test
    void aUserWithoutTimeIsToldSo() {
        RedisServer redis = grant(redis(), "-time");
        Headgate node = shop(s -> s.master(redis.uri()));
        await(node, State.DISCONNECTED);

        assertThat(problem(node)).isEqualTo("The Redis user may not run TIME; mend it with ACL SETUSER <user> +time");

        mend(redis, node);
        await(node, State.CONNECTED);
    }

    @Test
    void rightsThatAreTakenAwayLaterAreNamedToo() {
        RedisServer redis = grant(redis(), "on");
        Headgate node = shop(s -> s.master(redis.uri()));
        await(node, State.CONNECTED);

        grant(redis, "resetchannels -hset");
        Poll.until("both are named", () -> problem(node).contains("+hset &hg1:shop:*"));

        mend(redis, node);
        Poll.until(
                "the node listens",
                () -> redis.command("PUBSUB", "NUMSUB", "hg1:shop:notices").endsWith("1"));
    }

    @Test
    void aReleaseThatLacksARightLeavesNoTrace() {
        RedisServer redis = grant(redis(), "-zremrangebyrank");
        Headgate node = shop(s -> s.master(redis.uri()));
        await(node, State.CONNECTED);

        assertThatThrownBy(() -> publishLimit(node, 7)).hasMessageContaining("+zremrangebyrank");

        assertThat(redis.command("EXISTS", "hg1:shop:{ops}:audit", "hg1:shop:{ops}:releases"))
                .isEqualTo("0");
        assertThat(admitted(node, "ann", 120)).isEqualTo(100);
    }

    /** Types what health says. */
    private static void mend(RedisServer redis, Headgate node) {
        String problem = problem(node);
        redis.command(problem.substring(problem.indexOf("ACL SETUSER"))
                .replace("<user>", "shop")
                .split(" "));
        Poll.until("the problem is gone", () -> node.health().problems().isEmpty());
    }
}
