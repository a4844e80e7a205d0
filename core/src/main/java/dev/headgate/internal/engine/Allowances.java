package dev.headgate.internal.engine;

import dev.headgate.internal.rule.Cohort;
import dev.headgate.internal.rule.ResolvedRule;
import dev.headgate.internal.window.Allowance;
import dev.headgate.internal.window.Counter;
import dev.headgate.internal.window.KeyTable;
import dev.headgate.internal.window.Rate;
import dev.headgate.internal.window.Window;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which keys a rule leaves alone, and what it allows each of the others. */
final class Allowances {
    /** For a key with no override. */
    final Allowance usual;

    /** Whether it takes a plan to make one key differ from another. */
    final boolean uniform;

    private final KeyOverrides<Allowance> byKey;
    private final Map<String, Allowance> byPlan = new HashMap<>();
    private final Map<Integer, Allowance> byPlanNumber = new HashMap<>();
    private final KeyOverrides<Boolean> exempt;
    private final Cohort cohort;
    private final @Nullable LookedUp lookedUp;

    Allowances(ResolvedRule rule, KeyFormat format, KeyTable table, @Nullable LookedUp lookedUp) {
        this.lookedUp = lookedUp;
        Window window = table.window();
        Rate rate = rule.rate();
        usual = window.allowance(rate, rule.limit());
        Map<String, Allowance> written = new LinkedHashMap<>();
        rule.keyLimits().forEach((key, limit) -> written.put(key, window.allowance(rate, limit)));
        byKey = new KeyOverrides<>(rule, format, written);
        rule.planLimits()
                .forEach((plan, limit) ->
                        byPlan.put(plan, window.allowance(rate, limit).forPlan(table.planNumber(plan))));
        byPlan.values().forEach(allowance -> byPlanNumber.put(allowance.plan(), allowance));
        exempt = new KeyOverrides<>(
                rule, format, rule.exemptKeys().stream().collect(Collectors.toMap(key -> key, key -> true)));
        cohort = rule.cohort();
        uniform = lookedUp == null && written.isEmpty() && rule.exemptKeys().isEmpty() && cohort.percent() == 0;
        if (lookedUp != null || !byPlan.isEmpty()) {
            table.expectUpgrades();
        }
    }

    boolean exempts(Object key) {
        return !uniform && (exempt.find(key) != null || !covers(key));
    }

    /** Whether an override names the key. */
    boolean names(Object key) {
        return byKey.find(key) != null;
    }

    /** Whether the key is on this side of a canary. */
    boolean covers(Object key) {
        return cohort.includes(key.hashCode());
    }

    /** A call that cannot tell the plan leaves the key on the one that it was last seen with. */
    Allowance of(Counter counter, @Nullable String plan) {
        return of(counter.key(), plan != null ? byPlan.getOrDefault(plan, usual) : ofPlan(counter.plan()));
    }

    /** Returns what a charge would be allowed by the functions' latest answers. */
    Allowance latest(Charge charge) {
        return of(charge.counter.key(), ofPlan(charge.allowance.plan()));
    }

    private Allowance of(Object key, Allowance ofPlan) {
        Allowance own = uniform ? null : byKey.find(key);
        Allowance written = own != null ? own : ofPlan;
        return lookedUp == null ? written : lookedUp.of(key, written, own != null);
    }

    private Allowance ofPlan(int number) {
        return number == 0 ? usual : byPlanNumber.getOrDefault(number, usual);
    }
}
