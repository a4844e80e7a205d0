package dev.headgate.internal.share;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.config.RedisSettings;
import dev.headgate.config.Settings;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.internal.window.KeyTables;
import dev.headgate.internal.window.Window;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import dev.headgate.time.FakeClock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** One of five nodes under 1,000 a minute: its cold share is 100, and its part of the tolerance 10. */
abstract class NodeFixture {
    static final long MILLI = 1_000_000;
    static final long SECOND = 1_000 * MILLI;
    static final String KEY = "ann";

    final FakeClock clock = new FakeClock();
    final ScriptedMaster master = new ScriptedMaster(clock);
    final RuleBuilder perMinute = Rule.named("api").limit(1_000).per("1m").by("user");
    // The address is only there to pass validation.
    final RedisSettings.Builder redis =
            RedisSettings.builder().namespace("test").master("redis://unused.invalid");

    Node node;
    Shares shares;
    private Rule rule;

    void join() {
        join(perMinute);
    }

    void join(RuleBuilder builder) {
        rule = builder.build();
        node = new Node(1, Settings.builder().redis(redis.build()).build(), clock, master);
        KeyTable table = new KeyTables(clock, 10_000)
                .create(Window.of(rule.algorithm(), ResolvedRule.of(rule).rate(), clock, node::alignment));
        shares = node.share(rule.name(), rule, table);
        pass(SECOND);
        assertThat(node.joined()).isCompleted();
    }

    void pass(long nanos) {
        clock.advance(Duration.ofNanos(nanos));
    }

    long now() {
        return clock.nanos();
    }

    String name(String key) {
        return shares.place(key).name();
    }

    Counter counter(String key) {
        Counter counter = shares.table().counter(key);
        counter.limit((int) rule.limit());
        return counter;
    }

    Request request(int cost) {
        return request(KEY, cost);
    }

    Request request(String key, int cost) {
        var request = new Request(counter(key), cost);
        request.decide();
        return request;
    }

    /** Returns the verdicts on so many requests at one instant. */
    List<Verdict> burst(int requests) {
        return Stream.generate(() -> request(1).verdict).limit(requests).toList();
    }

    /** Deals with {@link Shares} as the engine does, for one rule. */
    final class Request {
        Verdict verdict;
        long retryNanos;

        private final Counter counter;
        private final int cost;
        private Ticket ticket;

        private Request(Counter counter, int cost) {
            this.counter = counter;
            this.cost = cost;
        }

        private void decide() {
            if (verdict != null && verdict != Verdict.WAIT) {
                return;
            }
            counter.lock();
            verdict = shares.check(counter, cost, now(), ticket);
            if (verdict.admits()) {
                counter.add(cost, now());
                if (verdict != Verdict.ADMIT) {
                    shares.charged(counter, cost, now(), verdict, ticket);
                }
            } else if (verdict != Verdict.WAIT) {
                retryNanos = shares.refuse(counter, cost, now(), verdict, ticket);
            } else if (ticket == null) {
                ticket = new Ticket(cost, false, this::decide);
                ticket.allow(now(), now() + shares.patienceNanos());
                shares.enter(counter, ticket, now());
                clock.schedule(shares.patienceNanos(), this::decide);
            }
            counter.unlock();
        }
    }
}
