package dev.headgate.server.service;

import static dev.headgate.server.Envoy.descriptor;
import static dev.headgate.server.Envoy.hits;
import static dev.headgate.server.Envoy.request;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.UnknownFieldSet;
import dev.headgate.Headgate;
import dev.headgate.server.Envoy;
import dev.headgate.server.Manual;
import dev.headgate.server.Wire;
import dev.headgate.testbed.Poll;
import dev.headgate.testbed.Resources;
import dev.headgate.time.FakeClock;
import io.envoyproxy.envoy.extensions.common.ratelimit.v3.RateLimitDescriptor;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.Code;
import io.envoyproxy.envoy.service.ratelimit.v3.RateLimitResponse.DescriptorStatus;
import io.envoyproxy.envoy.type.v3.RateLimitUnit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescriptorsTest {
    private static final String ROUTE = "httproute/default/x/rule/0/match/0";
    private static final String RULES = """
            rules:
              - {name: search, limit: 1, per: 1m, by: [user]}
              - {name: exports, algorithm: concurrency, limit: 1, by: [user]}
              - name: route
                limit: 1
                per: 1m
                by: [user]
                envoy: {domain: eg, descriptor: [{key: %1$s, value: %1$s}, {key: rule-0-match-0, as: user}]}
              - name: twice
                limit: 1
                per: 1m
                envoy: {domain: a, descriptor: [{key: generic_key, value: x}, {key: generic_key, value: y}]}
              - {name: in-a, limit: 1, per: 1m, by: [ip], envoy: {domain: a, descriptor: {key: remote_address, as: ip}}}
              - {name: in-b, limit: 1, per: 1m, by: [ip], envoy: {domain: b, descriptor: {key: remote_address, as: ip}}}
            """.formatted(ROUTE);

    private final Resources resources = new Resources();
    private final FakeClock clock = new FakeClock();

    @AfterEach
    void stop() {
        resources.close();
    }

    private Envoy start(String yaml) {
        return resources.add(new Envoy(yaml, clock));
    }

    private static RateLimitDescriptor.Builder limited(int limit, RateLimitUnit unit, String... entries) {
        var descriptor = descriptor(entries);
        descriptor.getLimitBuilder().setRequestsPerUnit(limit).setUnit(unit);
        return descriptor;
    }

    @Test
    void unknownDescriptorsAreOkAndCountedAndTheRestIsEnforced() {
        Envoy envoy = start(RULES);
        var laterField = UnknownFieldSet.newBuilder()
                .addField(15, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
                .build();
        var call = request(
                "edge",
                descriptor("colour=red"),
                descriptor("rule=serch"),
                descriptor("rule=search", "usr=ada"),
                descriptor("rule=exports", "user=ada"),
                descriptor(ROUTE + "=x"),
                descriptor("generic_key=x", "generic_key=y"),
                descriptor(),
                descriptor("user=ada").setUnknownFields(laterField),
                limited(1, RateLimitUnit.UNKNOWN, "user=ada"),
                descriptor("user=ada"));

        assertThat(envoy.call(call).getOverallCode()).isEqualTo(Code.OK);
        RateLimitResponse second = envoy.call(call);
        assertThat(second.getOverallCode()).isEqualTo(Code.OVER_LIMIT);
        assertThat(second.getStatusesList().subList(0, 9))
                .containsOnly(DescriptorStatus.newBuilder().setCode(Code.OK).build());
        assertThat(second.getStatuses(9).getCode()).isEqualTo(Code.OVER_LIMIT);
        assertThat(envoy.passes("a", descriptor("colour=red"))).isTrue();
        assertThat(Wire.get(envoy.service.port(), "/metrics").body())
                .contains("headgate_unknown_descriptors_total 19.0");
    }

    @Test
    void hundredsOfDescriptorsFailNoCall() {
        Envoy envoy = start(RULES);
        var users = IntStream.range(0, 1024).mapToObj(i -> descriptor("user=" + i));

        assertThat(envoy.passes("edge", users.toArray(RateLimitDescriptor.Builder[]::new)))
                .isTrue();
        assertThat(envoy.passes("edge", descriptor("user=1023"))).isFalse();
    }

    @Test
    void entriesMayHaveAnyKeyAndRepeatOne() {
        Envoy envoy = start(RULES);
        var ada = descriptor(ROUTE + "=" + ROUTE, "rule-0-match-0=ada");
        var twice = descriptor("generic_key=x", "generic_key=y");

        assertThat(envoy.passes("eg", ada) && envoy.passes("a", twice)).isTrue();
        assertThat(envoy.passes("eg", ada) || envoy.passes("a", twice)).isFalse();
        assertThat(envoy.passes("eg", descriptor(ROUTE + "=" + ROUTE, "rule-0-match-0=bob")))
                .isTrue();
        assertThat(envoy.passes("a", descriptor("generic_key=y", "generic_key=x")))
                .isTrue();
    }

    @Test
    void domainsKeepTheirCountersAndTheirRulesApart() {
        Envoy envoy = start(RULES);
        var client = descriptor("remote_address=203.0.113.7");

        assertThat(envoy.passes("a", client)).isTrue();
        assertThat(envoy.passes("a", client)).isFalse();
        assertThat(envoy.passes("c", client, descriptor("rule=in-b", "remote_address=203.0.113.7")))
                .isTrue();
        assertThat(envoy.passes("b", client)).isTrue();
        assertThat(envoy.passes("b", client)).isFalse();
    }

    @Test
    void aDescriptorsOwnLimitHoldsForItsEntriesInItsDomain() {
        Envoy envoy = start(RULES);
        var ada = limited(2, RateLimitUnit.HOUR, "user=ada");

        DescriptorStatus first = envoy.call(request("edge", ada)).getStatuses(0);
        assertThat(first.getCurrentLimit().getRequestsPerUnit()).isEqualTo(2);
        assertThat(first.getCurrentLimit().getUnit()).isEqualTo(RateLimitResponse.RateLimit.Unit.HOUR);
        assertThat(first.getLimitRemaining()).isEqualTo(1);
        assertThat(envoy.passes("edge", ada)).isTrue();
        assertThat(envoy.passes("edge", ada)).isFalse();
        assertThat(envoy.passes("a", ada) && envoy.passes("edge", limited(2, RateLimitUnit.HOUR, "user=bob")))
                .isTrue();
        assertThat(envoy.passes("edge", limited(3, RateLimitUnit.HOUR, "user=ada")))
                .isTrue();
        assertThat(envoy.passes("edge", limited(3, RateLimitUnit.HOUR, "user=ada")))
                .isFalse();
        assertThat(envoy.passes("edge", limited(0, RateLimitUnit.YEAR, "user=eve")))
                .isFalse();
        assertThat(envoy.passes("edge", limited(-1, RateLimitUnit.SECOND, "user=eve")))
                .isTrue();
        clock.advance(Duration.ofMinutes(61));
        assertThat(envoy.passes("edge", ada)).isTrue();
    }

    @Test
    void noValueSpellsAnotherDescriptorAndSecretsAreNotKept() {
        assertThat(OwnLimits.key("d", descriptor("a=1,b=2").build()))
                .isNotEqualTo(OwnLimits.key("d", descriptor("a=1", "b=2").build()));
        assertThat(OwnLimits.key("d", descriptor("authorization=hunter2").build())
                        .toString())
                .doesNotContain("hunter2");
    }

    @Test
    void theManualsRulesSelectAsItSays() {
        Envoy envoy = start(Manual.file("envoy.md", "descriptors.yaml"));
        var partner = descriptor("generic_key=partner");
        var client = descriptor("remote_address=203.0.113.7");

        assertThat(envoy.call(request("edge", client, hits(4, "generic_key=api", "path=/files/a", "x-user=ada")))
                        .getStatusesList())
                .extracting(DescriptorStatus::getLimitRemaining)
                .containsExactly(99, 6);
        assertThat(envoy.call(request(
                                "edge", client, partner, descriptor("generic_key=api", "path=/files/b", "x-user=ada")))
                        .getStatusesList())
                .extracting(DescriptorStatus::getLimitRemaining)
                .containsExactly(0, 4999, 5);
        assertThat(envoy.service.headgate().quota("per-address", "203.0.113.7").remaining())
                .isEqualTo(99);
    }

    @Test
    void anEditOfTheFileChangesWhatDescriptorsSelect(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("headgate.yaml"), RULES);
        Envoy envoy = resources.add(
                new Envoy(Headgate.builder().config(file.toString()).clock(clock)));
        Files.writeString(file, RULES + "  - {name: new, limit: 0, per: 1m, envoy: {domain: a, descriptor: {key: k}}}");

        Poll.until("the new rule refuses", () -> {
            clock.advance(Duration.ofSeconds(5));
            return !envoy.passes("a", descriptor("k=v"));
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "envoy: {descriptor: {key: k}}|needs a domain",
                "envoy: {domain: d, descriptor: [{value: v}]}|needs a key",
                "envoy: {domain: d, descriptor: [k]}|expected 'key:', 'value:', 'as:'",
                "envoy: {domain: d, descriptr: {key: k}}|did you mean 'descriptor'",
                "by: [user], envoy: {domain: d, descriptor: {key: k}}|an entry needs as: user",
                "envoy: {domain: d, descriptor: {key: k, as: user}}|but the rule is by []",
                "by: [a], envoy: {domain: d, descriptor: [{key: k, as: a}, {key: l, as: a}]}|the same 'as'",
                "count: failures, envoy: {domain: d, descriptor: {key: k}}|Envoy tells neither",
                "envoy: {domain: d, descriptor: {key: k}, replaces: r}|cannot replace itself"
            })
    void aRuleThatCouldNotWorkStopsStartUp(String fields, String cause) {
        assertThatThrownBy(() -> Headgate.builder()
                        .configText("rules:\n- {name: r, limit: 1, per: 1m, " + fields + "}")
                        .build())
                .hasMessageContainingAll("line 2: rule 'r': envoy: ", cause);
    }
}
