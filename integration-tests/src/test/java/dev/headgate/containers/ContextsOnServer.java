package dev.headgate.containers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.containers.ee.Cashier;
import dev.headgate.containers.ee.Shop;
import dev.headgate.containers.ee.Till;
import dev.headgate.containers.rig.Call;
import dev.headgate.containers.rig.EmbeddedContainer;
import dev.headgate.containers.rig.War;
import dev.headgate.testbed.DelayProxy;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import dev.headgate.testbed.Resources;
import java.time.Duration;
import java.util.List;
import org.jboss.arquillian.junit5.container.annotation.ArquillianTest;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** After each kind of wait, a request still has its beans, names, caller and class loader. */
@ArquillianTest
class ContextsOnServer {
    private static final String CONFIG = """
            redis: { master: '%s', namespace: till, slowCall: 20s, maxWait: 20s, exactTimeout: 20s }
            rules:
              - { name: address, paths: ["/{in}/address"], limit: 1, per: 300ms, by: [ip], queue: 1m, scope: node }
              - { name: basket, paths: ["/{in}/address"], limit: 1, per: 400ms, by: [basket], queue: 1m, scope: node }
              - { name: user, paths: ["/{in}/user/*"], limit: 1, per: 300ms, by: [user], queue: 1m, scope: node }
              - { name: master, paths: ["/{in}/master"], limit: 100, per: 1m, by: [user], consistency: exact }
              - { name: first, paths: ["/{in}/late"], limit: 1, per: 300ms, by: [ip], queue: 1m, scope: node }
              - { name: second, paths: ["/{in}/late"], limit: 0, per: 1m, by: [user], fallback: sorry, scope: node }
              - { name: flood, paths: ["/{in}/flood"], limit: 1, per: 1m, by: [user], queue: 24h, scope: node }
            """;

    private final Resources resources = new Resources();
    private String name;
    private String trace;

    @AfterEach
    void stop() {
        resources.close();
    }

    @Test
    void inTheFeature() {
        deploy("feature", new War("feature"));

        assertWaitsKeepContexts("api", War.RESTEASY);
        assertServed("api/user/later", 204);
        assertServed(call("api/user/form", "ann").as("POST").form("status=409"), 409);
    }

    @Test
    void inTheFilter() {
        deploy("filter", new War("filter").limitFilter("/*"));

        assertWaitsKeepContexts("api", War.RESTEASY);
        assertWaitsKeepContexts("page", !System.getProperty("container").equals("payara"));
    }

    @Test
    void behindAFilterThatKeepsSomethingOnTheThread() {
        trace = "kept";
        deploy("traced", new War("traced").filter(Till.Tracing.class).limitFilter("/*"));

        assertWaitsKeepContexts("api", false);
        assertWaitsKeepContexts("page", false);
        assertAFloodLeavesThreads();
    }

    private void assertWaitsKeepContexts(String servlet, boolean queuesWithoutThreads) {
        assertServed(servlet + "/master", 204);
        assertServed(servlet + "/address", 204);
        assertServed(servlet + "/late", 202);
        List<Call.Answer> queued = assertServed(servlet + "/user", 204);

        assertThat(queued.stream()
                        .anyMatch(answer -> answer.header("X-Dispatch").equals("ASYNC")))
                .as("whether a request to /%s left its thread", servlet)
                .isEqualTo(queuesWithoutThreads);
    }

    /** WildFly has 16 threads for each core, so on a small machine far fewer than {@code maxBlockedThreads}. */
    private void assertAFloodLeavesThreads() {
        List<Call.Open> flood = call("api/flood", "greedy").openAll(120);
        flood.forEach(open -> resources.add(open.socket()));
        Poll.until(
                "the surplus is answered",
                () -> flood.stream().filter(Call.Open::isAnswered).count() >= 23);

        assertThat(call("api/other", "modest").status()).isEqualTo(204);
        assertThat(flood).anyMatch(open -> !open.isAnswered());
        assertThat(flood.stream()
                        .filter(Call.Open::isAnswered)
                        .map(open -> open.answer().status()))
                .contains(503)
                .isSubsetOf(204, 503);
    }

    private List<Call.Answer> assertServed(String path, int status) {
        return assertServed(call(path, "ann"), status);
    }

    /** Of three requests at once, two must wait. */
    private List<Call.Answer> assertServed(Call call, int status) {
        List<Call.Answer> answers =
                call.openAll(3).stream().map(Call.Open::answer).toList();
        assertThat(answers).as(call.target()).allSatisfy(answer -> {
            assertThat(answer.status()).isEqualTo(status);
            assertThat(answer.header("X-Found"))
                    .isEqualTo("basket=ann module=%s caller=ann loader=Till trace=%s", name, trace);
        });
        return answers;
    }

    private Call call(String path, String user) {
        return Call.get("/" + name + "/" + path).with("X-Login", user);
    }

    private void deploy(String application, War war) {
        name = application;
        RedisServer redis = resources.add(RedisServer.start());
        DelayProxy link = resources.add(DelayProxy.start(redis.port(), Duration.ofMillis(40)));
        WebArchive archive = war.classes(Shop.class, Till.class, Cashier.class)
                .yaml(CONFIG.formatted(link.uri()))
                .withHeadgate()
                .build();
        EmbeddedContainer.running().deploy(archive);
        resources.add(() -> EmbeddedContainer.running().undeploy(archive));
    }
}
