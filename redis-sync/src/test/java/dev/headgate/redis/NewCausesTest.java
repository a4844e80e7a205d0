package dev.headgate.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.Headgate;
import dev.headgate.fleet.Overview.RejectedKey;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class NewCausesTest extends NodeFixture {
    @Test
    void aPulseKeepsNewCausesOutOfTheListThatReleasedNodesRead() {
        RedisServer redis = redis();
        Headgate node = connectedNode(s -> s.master(redis.uri()));
        Headgate other = connectedNode(s -> s.master(redis.uri()));
        var _ = node.limit("user").pause("ann", Duration.ofHours(1));
        node.limit("user").charge("cy", 100);

        Poll.until("the other node has all three", () -> {
            node.tryAcquire("user", "ann");
            node.tryAcquire("user", "bob", 101);
            node.tryAcquire("user", "cy");
            return other.operations().overview().rejections().stream()
                            .map(RejectedKey::cause)
                            .filter(cause -> cause.matches("paused|too-costly|window-full"))
                            .count()
                    == 3;
        });

        String released = "local all = {} for _, pulse in ipairs(redis.call('HVALS', KEYS[1])) do"
                + " for _, one in ipairs(cjson.decode(pulse).rejections) do all[#all + 1] = one.cause end end return all";
        assertThat(redis.command("EVAL", released, "1", "hg1:test:{ops}:pulses"))
                .contains("window-full")
                .doesNotContain("paused", "too-costly");
    }
}
