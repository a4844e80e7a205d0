package dev.headgate.internal.rule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.annotations.RateLimit;
import dev.headgate.internal.config.ConfigFile;
import dev.headgate.internal.syntax.Words;
import dev.headgate.rule.Condition;
import dev.headgate.rule.Rule;
import dev.headgate.rule.RuleBuilder;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A field that is added to {@link Field} fails here until it is everywhere that Java cannot derive it. */
class FieldTest {
    private static final String BASE =
            "name: r, limit: 100, per: 1m, by: [user], algorithm: token-bucket, paths: [/a], count: failures";
    private static final String MONTHLY = "name: r, limit: 100, calendar: month, by: [user]";

    private static String sample(Field field) {
        return switch (field) {
            case NAME -> "name: other";
            case LIMIT -> "limit: 7";
            case PER -> "per: 1h";
            case CALENDAR -> "calendar: week";
            case ZONE -> "zone: Asia/Tokyo";
            case ANCHOR -> "anchor: billing-day";
            case LIMIT_FROM -> "limitFrom: contract";
            case BY -> "by: [ip]";
            case WHEN_MISSING -> "whenMissing: skip";
            case FOLD -> "fold: true";
            case ALGORITHM -> "algorithm: fixed-window";
            case BURST -> "burst: 7";
            case PACE -> "pace: 1s";
            case SCOPE -> "scope: node";
            case TOLERANCE -> "tolerance: 9%";
            case CONSISTENCY -> "consistency: exact";
            case ON_FAILURE -> "onFailure: allow";
            case COST -> "cost: 7";
            case COUNT -> "count: successes";
            case FAILURE_WHEN -> "failureWhen: {statuses: [401]}";
            case RESET_ON_SUCCESS -> "resetOnSuccess: true";
            case REPLY -> "reply: {body: Wait.}";
            case WHEN -> "when: {hosts: [a.example], headers: {A: b}, query: {c: d}}";
            case UNLESS -> "unless: [{roles: [admin]}, {authenticated: true}]";
            case QUEUE -> "queue: 1s";
            case PRIORITY -> "priority: {critical: {paths: [/a]}}";
            case FAIR_BY -> "fairBy: tenant";
            case BAN -> "ban: 1h";
            case THRESHOLDS -> "thresholds: [100%, 80%]";
            case FALLBACK -> "fallback: cached";
            case MODE -> "mode: shadow";
            case KEY_LIMITS -> "overrides: {keys: {ann: 7}}";
            case PLAN_LIMITS -> "overrides: {plans: {pro: 7}}";
            case EXEMPT_KEYS -> "exempt: {keys: [ann]}";
            case EXEMPT_RANGES -> "exempt: {ranges: [10.0.0.0/8]}";
            case ENVOY -> throw new IllegalArgumentException("only the server reads it, and only from YAML");
            case PATHS -> "paths: [/b]";
            case METHODS -> "methods: [GET]";
        };
    }

    @ParameterizedTest
    @EnumSource(names = "ENVOY", mode = EnumSource.Mode.EXCLUDE)
    void aFieldIsReadFromYamlShownByTheRuleAndSetByTheBuilder(Field field) throws ReflectiveOperationException {
        RuleSpec given = spec(List.of(Field.CALENDAR, Field.ZONE, Field.ANCHOR).contains(field) ? MONTHLY : BASE);
        ResolvedRule base = ResolvedRule.of(given);
        ResolvedRule changed = ResolvedRule.of(given.overriddenBy(spec(sample(field))));
        Method accessor = member(Rule.class, field).findFirst().orElseThrow();
        Object value = accessor.invoke(changed);

        assertThat(value).isNotEqualTo(accessor.invoke(base));
        assertThat(changed.show(field)).isNotEqualTo(base.show(field));
        if (field == Field.REPLY) {
            assertThat(base.toBuilder().reply("text/plain", "Wait.").build()).isEqualTo(changed);
        } else if (field != Field.NAME) {
            Object argument = value instanceof List<?> list
                    ? list.toArray(list.get(0) instanceof Condition ? new Condition[0] : new String[0])
                    : value;
            Method setter = member(RuleBuilder.class, field)
                    .filter(method -> method.getParameterCount() == 1)
                    .filter(method -> method.getParameterTypes()[0].isPrimitive()
                            || method.getParameterTypes()[0].isInstance(argument))
                    .findFirst()
                    .orElseThrow();
            assertThat(((RuleBuilder) setter.invoke(base.toBuilder(), argument)).build())
                    .isEqualTo(changed);
        }
    }

    @Test
    void theAnnotationHasEveryFieldButThoseThatItsPlaceGives() {
        Stream<String> fields = Stream.of(Field.values())
                .filter(field -> field != Field.PATHS && field != Field.METHODS && field != Field.ENVOY)
                .map(field -> field.word().replaceFirst("\\..*", ""));

        assertThat(RateLimit.class.getDeclaredMethods())
                .extracting(Method::getName)
                .hasSameElementsAs(Stream.concat(fields, Stream.of("costFunction", "priorityClass"))
                        .toList());
    }

    @Test
    void theManualDescribesEveryField() throws IOException {
        String table = Files.readString(Path.of("../docs/rules.md")).replaceAll("(?s).*## Fields|### Dimensions.*", "");

        assertThat(Field.values())
                .allSatisfy(
                        field -> assertThat(table).contains("`" + field.word().replaceFirst(".*\\.", "") + "`"));
    }

    private static Stream<Method> member(Class<?> type, Field field) {
        return Stream.of(type.getMethods()).filter(method -> Words.same(method.getName(), field.name()));
    }

    private static RuleSpec spec(String fields) {
        return ConfigFile.parse("rules: [{" + fields + "}]", "test").rules().get(0);
    }
}
