package dev.headgate.internal.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.RangeMap;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientsTest {
    private static final List<String> PROXIES = List.of("10.0.0.0/8", "fd00::/8", "::ffff:172.16.0.1");
    private static final String XFF = "X-Forwarded-For";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            203.0.113.7               | 203.0.113.7
            ::ffff:203.0.113.7        | 203.0.113.7
            2001:db8:1:2:3:4:5:6      | 2001:db8:1:2::/64
            [2001:DB8:1:2:0:0:0:9]    | 2001:db8:1:2::/64
            fe80:0:0:0:0:0:0:1%eth0   | fe80::/64
            ''                        | unknown
                                      | unknown
            """)
    void aPeerThatIsNoProxyIsTheClientWhateverItClaims(String peer, String key) {
        FakeRequest request = FakeRequest.get("/").from(peer).with(XFF, "1.1.1.1");

        assertThat(new ClientRequest(request, new Clients(List.of(), XFF, problem -> {})).ip())
                .isEqualTo(key);
        assertThat(new ClientRequest(request, new Clients(PROXIES, XFF, problem -> {})).ip())
                .isEqualTo(key);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            203.0.113.7                                 | 203.0.113.7
            1.1.1.1, 203.0.113.7, 10.2.2.2, fd00::5     | 203.0.113.7
            203.0.113.7, 172.16.0.1                     | 203.0.113.7
            203.0.113.7, ::ffff:10.2.2.2                | 203.0.113.7
            203.0.113.7:51234                           | 203.0.113.7
            "203.0.113.7"                               | 203.0.113.7
            203.0.113.7,,                               | 203.0.113.7
            [2001:db8::1]:443                           | 2001:db8::/64
            10.3.3.3, 10.2.2.2                          | 10.3.3.3
            1.1.1.1, unknown                            | 10.0.0.1
            1.1.1.1, localhost, 10.2.2.2                | 10.2.2.2
            010.0.0.1                                   | 10.0.0.1
            2130706433                                  | 10.0.0.1
            1.2.3                                       | 10.0.0.1
            1.2.3.0/24                                  | 10.0.0.1
            1.2.3.*                                     | 10.0.0.1
            ''                                          | 10.0.0.1
            """)
    void behindProxiesTheClientIsTheFirstStrangerFromTheRight(String header, String key) {
        assertThat(client(XFF, header)).isEqualTo(key);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            for=203.0.113.7                                    | 203.0.113.7
            for=1.1.1.1, proto=https;For="203.0.113.7:80";by=x | 203.0.113.7
            for="[2001:db8::1]:4711", for=10.2.2.2             | 2001:db8::/64
            for=203.0.113.7;host="a,for=1.1.1.1;b"             | 203.0.113.7
            for="1.1.1.1, for=203.0.113.7                      | 203.0.113.7
            for=1.1.1.1, for=_hidden                           | 10.0.0.1
            for=1.1.1.1, proto=https                           | 10.0.0.1
            """)
    void theStandardForwardedHeaderIsReadIfItIsTheOneNamed(String header, String key) {
        assertThat(client("Forwarded", header)).isEqualTo(key);
    }

    @Test
    void onlyTheNamedHeaderIsBelieved() {
        FakeRequest request = FakeRequest.get("/")
                .from("10.0.0.1")
                .with("Forwarded", "for=1.1.1.1")
                .with("X-Real-IP", "2.2.2.2");

        assertThat(new ClientRequest(request, new Clients(PROXIES, XFF, problem -> {})).ip())
                .isEqualTo("10.0.0.1");
        assertThat(new ClientRequest(request, new Clients(PROXIES, "X-Real-IP", problem -> {})).ip())
                .isEqualTo("2.2.2.2");
    }

    @Test
    void aLongChainOfProxiesIsNotFollowedToItsEnd() {
        assertThat(client(XFF, "1.1.1.1" + ", 10.2.2.2".repeat(800))).isEqualTo("10.2.2.2");
    }

    @Property(seed = "1", tries = 2000)
    void nothingThatAClientSendsChangesItsKey(@ForAll("noise") String forged) {
        assertThat(client(XFF, forged + ", 203.0.113.7, 10.2.2.2")).isEqualTo("203.0.113.7");
        assertThat(client("Forwarded", forged + ", for=203.0.113.7")).isEqualTo("203.0.113.7");
    }

    @Property(seed = "2", tries = 5000)
    void anyHeaderGivesOneAddressOrOneSubnet(@ForAll("noise") String header) {
        String address = "\\d{1,3}(\\.\\d{1,3}){3}|[0-9a-f:]+/64";

        assertThat(client(XFF, header)).matches(address);
        assertThat(client("Forwarded", header)).matches(address);
    }

    @Property(seed = "3", tries = 3000)
    void theQuickReaderOfIpv4AgreesWithTheLibrary(@ForAll("dotted") String text) {
        assertThat(Address.parseIpv4(text)).isEqualTo(Address.parse(text));
    }

    @ParameterizedTest
    @CsvSource({
        "9.255.255.255, false", "10.0.0.0, true", "10.255.255.255, true", "11.0.0.0, false", "200.0.0.1, true",
        "200.0.0.2, false", "172.16.0.9, true", "172.16.1.0, false", "unknown, false", "::1, false"
    })
    void aSetOfRangesEndsAtTheirEdges(String address, boolean inside) {
        RangeMap<String> set = RangeMap.of(List.of("200.0.0.1", "10.1.0.0/16", "10.0.0.0/8", "::ffff:172.16.0.0/120"));

        assertThat(set.contains(Address.parse(address))).isEqualTo(inside);
    }

    @Provide
    Arbitrary<String> dotted() {
        return Arbitraries.of("0", "7", "42", "199", "255", "256", "01", "1000", "", "a")
                .list()
                .ofMinSize(3)
                .ofMaxSize(5)
                .map(parts -> String.join(".", parts));
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.of(
                        "1",
                        "10",
                        "256",
                        "0x",
                        "ffff",
                        "1.2.3.4",
                        "10.0.0.9",
                        "2001:db8",
                        ".",
                        ":",
                        "::",
                        ",",
                        ";",
                        " ",
                        "\t",
                        "\"",
                        "\\",
                        "[",
                        "]",
                        "%",
                        "/",
                        "*",
                        "-",
                        "_",
                        "for=",
                        "é",
                        "\0",
                        "٣")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }

    private static String client(String name, String value) {
        return new ClientRequest(
                        FakeRequest.get("/").from("10.0.0.1").with(name, value),
                        new Clients(PROXIES, name, problem -> {}))
                .ip();
    }
}
