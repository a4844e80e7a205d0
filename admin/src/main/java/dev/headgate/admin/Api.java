package dev.headgate.admin;

import static dev.headgate.admin.Role.EDITOR;
import static dev.headgate.admin.Role.VIEWER;

import dev.headgate.Headgate;
import dev.headgate.Operations;
import dev.headgate.fleet.Overview;
import dev.headgate.internal.live.RuleText;
import dev.headgate.live.Governance;
import dev.headgate.live.Release;
import dev.headgate.live.Signature;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The operations of openapi.yaml. Each gives a value that is sent as JSON, an {@link Asset} or a {@link UsageDownload}. */
final class Api {
    private static final String RULES = "rules";
    private static final String RULE = "rule";
    private static final String KEY = "key";
    private static final String REASON = "reason";
    private static final String BASE = "baseVersion";
    private static final String PERCENT = "canaryPercent";
    private static final String TO_VERSION = "toVersion";
    private static final String LIMIT = "limit";
    private static final String FIND = "find";
    private static final String DURATION = "duration";

    record Operation(String method, String path, Role role, BiFunction<HttpServletRequest, Caller, Object> handler) {}

    private record Effective(String name, Map<String, String> fields) {}

    private record Drafted(String rules, int line) {}

    private record Rules(Release release, Release.Stage stage, List<Effective> effective, List<String> problems) {}

    private final Operations operations;
    private final Governance governance;
    private final List<Operation> all;

    Api(Headgate headgate) {

        this.operations = headgate.operations();
        this.governance = operations.governance();
        this.all = List.of(
                get("/api/session", (request, caller) -> caller),
                get("/api/openapi.yaml", (request, caller) -> Asset.load("openapi.yaml")),
                get("/api/fleet", (request, caller) -> operations.overview()),
                get("/api/hot-keys", (request, caller) -> hotKeys(request)),
                get("/api/usage", (request, caller) -> UsageDownload.of(operations, request)),
                get("/api/rules", (request, caller) -> rules()),
                get(
                        "/api/rules/history",
                        (request, caller) ->
                                governance.history(query(request, "before", 0, Long.MAX_VALUE, Long.MAX_VALUE))),
                get("/api/rules/changes", (request, caller) -> changes(request)),
                get("/api/audit", (request, caller) -> audit(request)),
                get("/api/blocks", (request, caller) -> blocks(request)),
                new Operation("POST", "/api/rules/diff", VIEWER, (request, caller) -> diff(request)),
                new Operation("POST", "/api/rules/draft", VIEWER, (request, caller) -> draft(request)),
                new Operation("POST", "/api/keys/lookup", VIEWER, (request, caller) -> lookup(request)),
                new Operation("POST", "/api/rejections/search", VIEWER, (request, caller) -> rejections(request)),
                new Operation("POST", "/api/rules", EDITOR, this::publish),
                new Operation("POST", "/api/rules/promote", EDITOR, this::promote),
                new Operation("POST", "/api/rules/rollback", EDITOR, this::rollback),
                new Operation("POST", "/api/keys/limit", EDITOR, this::setLimit),
                new Operation("POST", "/api/keys/reset", EDITOR, this::reset),
                new Operation("POST", "/api/keys/invalidate", EDITOR, (request, caller) -> invalidate(request)),
                new Operation("POST", "/api/blocks", EDITOR, this::block),
                new Operation("POST", "/api/blocks/lift", EDITOR, this::lift));
    }

    List<Operation> operations() {
        return all;
    }

    private static Operation get(String path, BiFunction<HttpServletRequest, Caller, Object> handler) {
        return new Operation("GET", path, VIEWER, handler);
    }

    private Object hotKeys(HttpServletRequest request) {
        String rule = request.getParameter(RULE);
        long limit = query(request, "limit", 1, 100, 20);
        Overview fleet = operations.overview();
        if (fleet.problem() != null) {
            throw new Problem(503, fleet.problem() + ". api/fleet has the hot keys of this node alone");
        }
        return fleet.hotKeys().stream()
                .filter(hot -> rule == null || hot.rule().equals(rule))
                .limit(limit)
                .toList();
    }

    private Object rejections(HttpServletRequest request) {
        return RejectionPage.of(operations, new Body(request, FIND).text(FIND));
    }

    private Object rules() {
        Release release = governance.latest();
        List<Effective> effective = governance.rulesInForce().entrySet().stream()
                .map(rule -> new Effective(rule.getKey(), rule.getValue()))
                .toList();
        return new Rules(release, governance.stageOf(release), effective, operations.problems());
    }

    private Object audit(HttpServletRequest request) {
        return governance.audit(
                (int) query(request, "skip", 0, Integer.MAX_VALUE, 0), (int) query(request, "limit", 1, 500, 50));
    }

    private Object diff(HttpServletRequest request) {
        var body = new Body(request, RULES, PERCENT, TO_VERSION);
        Long version = body.optionalNumber(TO_VERSION);
        if (version != null && (body.optionalText(RULES) != null || body.optionalText(PERCENT) != null)) {
            throw new Problem(400, "Give either rules or toVersion");
        }
        return version != null ? governance.diffTo(version) : governance.diff(body.text(RULES), body.percent(PERCENT));
    }

    private Object changes(HttpServletRequest request) {
        String version = Objects.requireNonNullElse(request.getParameter("version"), "");
        return governance.changesOf(Body.number("version", version, 1, Long.MAX_VALUE - 1));
    }

    private static Object draft(HttpServletRequest request) {
        var body = new Body(request, RULES, RULE, LIMIT);
        RuleText text = RuleText.of(body.text(RULES)).withRule(body.text(RULE), body.optionalNumber(LIMIT));
        return new Drafted(text.yaml(), text.lineOf(body.text(RULE)));
    }

    private Object setLimit(HttpServletRequest request, Caller caller) {
        var body = new Body(request, RULE, KEY, LIMIT, REASON);
        Long limit = body.text(LIMIT).equals("off") ? null : body.optionalNumber(LIMIT);
        return governance.setLimit(signed(caller, body), body.text(RULE), body.text(KEY), limit);
    }

    private Object lookup(HttpServletRequest request) {
        var body = new Body(request, RULE, KEY);
        return operations.usage(body.text(RULE), body.text(KEY));
    }

    private Object publish(HttpServletRequest request, Caller caller) {
        var body = new Body(request, RULES, BASE, REASON, PERCENT, "startsAt", "endsAt");
        return governance.publish(
                signed(caller, body),
                body.number(BASE),
                body.text(RULES),
                body.percent(PERCENT),
                body.optionalTime("startsAt"),
                body.optionalTime("endsAt"));
    }

    private Object promote(HttpServletRequest request, Caller caller) {
        var body = new Body(request, BASE, REASON, PERCENT);
        return governance.promote(signed(caller, body), body.number(BASE), body.percent(PERCENT));
    }

    private Object rollback(HttpServletRequest request, Caller caller) {
        var body = new Body(request, BASE, REASON, TO_VERSION);
        return governance.rollback(signed(caller, body), body.optionalNumber(BASE), body.optionalNumber(TO_VERSION));
    }

    private Object reset(HttpServletRequest request, Caller caller) {
        var body = new Body(request, RULE, KEY, REASON);
        return governance.reset(signed(caller, body), body.text(RULE), body.text(KEY));
    }

    private Object invalidate(HttpServletRequest request) {
        var body = new Body(request, RULE, KEY);
        operations.invalidate(body.text(RULE), body.optionalText(KEY));
        return Map.of(RULE, body.text(RULE));
    }

    private Object blocks(HttpServletRequest request) {
        String find = Objects.requireNonNullElse(request.getParameter(FIND), "");
        return BlockPage.of(
                governance.blocks(),
                find,
                operations.keysLike(find.strip()),
                query(request, "skip", 0, Integer.MAX_VALUE, 0),
                query(request, "limit", 1, Governance.MOST_BLOCKS, 100));
    }

    private Object block(HttpServletRequest request, Caller caller) {
        var body = new Body(request, Body.RANGES, RULE, KEY, DURATION, REASON);
        List<String> ranges = rangesOrKey(body);
        return ranges != null
                ? governance.blockRanges(signed(caller, body), ranges, body.duration(DURATION))
                : governance.blockKey(signed(caller, body), body.text(RULE), body.text(KEY), body.duration(DURATION));
    }

    private Object lift(HttpServletRequest request, Caller caller) {
        var body = new Body(request, Body.RANGES, RULE, KEY, REASON);
        List<String> ranges = rangesOrKey(body);
        return ranges != null
                ? governance.liftRanges(signed(caller, body), ranges)
                : governance.liftKey(signed(caller, body), body.text(RULE), body.text(KEY));
    }

    /** Null for a key. */
    private static @Nullable List<String> rangesOrKey(Body body) {
        boolean key = body.optionalText(RULE) != null || body.optionalText(KEY) != null;
        if (key == (body.optionalRanges() != null)) {
            throw new Problem(400, "Give either ranges, or a rule and a key");
        }
        return body.optionalRanges();
    }

    private static Signature signed(Caller caller, Body body) {
        return new Signature(caller.name(), body.text(REASON));
    }

    private static long query(HttpServletRequest request, String name, long least, long most, long otherwise) {
        String text = request.getParameter(name);
        return text == null ? otherwise : Body.number(name, text, least, most);
    }
}
