package dev.headgate.annotations;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Limits a resource class, a resource method or a servlet. Rules on a class and on its methods add up, and a request
 * is charged to all of them or to none.
 *
 * <pre>{@code @RateLimit(limit = 100, per = "1m", by = By.USER)}</pre>
 *
 * <p>Durations are written as {@code 500ms}, {@code 10s}, {@code 1 minute}, {@code 1h}, {@code 30d} or {@code PT1M}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@Repeatable(RateLimit.List.class)
public @interface RateLimit {
    /** The value of a number that was not given. */
    long UNSET = Long.MIN_VALUE;

    /**
     * Rules of one name share a counter and must agree; a rule of this name in headgate.yaml overrides the fields that
     * it gives. A name alone refers to a rule that the file or the builder defines. Derived if empty.
     */
    String name() default "";

    /** How much one key may use; 0 blocks all. An adaptive rule needs none, and takes it as an upper bound. */
    long limit() default UNSET;

    /** The window. For concurrency it is optional: the longest that a permit may be held, 10 minutes by default. */
    String per() default "";

    /** One value, in place of {@link #per()}: the limit holds in each day, week or month of the calendar. */
    CalendarUnit[] calendar() default {};

    /** Where the calendar's days begin, such as {@code "Europe/Berlin"}; UTC by default. */
    String zone() default "";

    /** The name of a registered function that gives the day on which each key's weeks or months begin. */
    String anchor() default "";

    /** The name of a registered function that gives each key's limit. {@link #limit()} is for keys that it has none for. */
    String limitFrom() default "";

    /** The dimensions that make up the key; see {@link By}. With none, all requests share one counter. */
    String[] by() default {};

    /** What happens to a request that has no value for a dimension. */
    WhenMissing whenMissing() default WhenMissing.IP;

    /** Whether keys that differ only in letter case and surrounding space are one key, as login names are. */
    boolean fold() default false;

    /** How usage is measured. */
    Algorithm algorithm() default Algorithm.SLIDING_WINDOW;

    /** The size of a token bucket; the limit by default. */
    long burst() default UNSET;

    /** Spreads the limit: any span of this length gets only its proportion, rounded up. */
    String pace() default "";

    /** Whether the fleet shares the limit or each node has its own. */
    Scope scope() default Scope.GLOBAL;

    /** How far the fleet may pass the limit, {@code "5%"} by default. More spares distant nodes some waits. */
    String tolerance() default "";

    /** Where an admission is decided. */
    Consistency consistency() default Consistency.LOCAL_FIRST;

    /** One value: what to do without the master. By default {@code LOCAL}, but {@code DENY} for an exact rule. */
    OnFailure[] onFailure() default {};

    /** What one request uses of the limit. */
    long cost() default 1;

    /** The name of a registered function that gives each request's cost, in place of {@link #cost()}. */
    String costFunction() default "";

    /** Which admitted requests stay charged. */
    Count count() default Count.ALL;

    /** The longest that a request waits for a permit before it is rejected. */
    String queue() default "";

    /** One value: when the limit is short, lower classes are shed first. {@code @Priorities} alone switches that on. */
    Priorities[] priority() default {};

    /**
     * One value: the class of this endpoint's requests, under a rule that has {@link #priority()}. It is no part of the
     * rule, so it can stand beside a name alone.
     */
    Priority[] priorityClass() default {};

    /** The dimensions that name a tenant. A limit that is short is divided evenly among those who want more of it. */
    String[] fairBy() default {};

    /** The answers that are failures, under {@link #count()}. By default, any status from 400 to 499. */
    Failure[] failureWhen() default {};

    /** Whether a success wipes the key's earlier failures. */
    boolean resetOnSuccess() default false;

    /** How long a key is locked out after it breaks the limit; {@code "1m, 15m, 1d"} lengthens that with each repeat. */
    String ban() default "";

    /** The parts of the limit, such as {@code "80%"}, at which listeners hear of a key, once in each period. */
    String[] thresholds() default {};

    /** The name of a registered fallback that answers in place of 429. */
    String fallback() default "";

    /** Whether rejections take effect. */
    Mode mode() default Mode.ENFORCE;

    /** Other limits for named keys or plans. */
    For[] overrides() default {};

    /** Keys and client addresses that this rule leaves alone. */
    Exempt exempt() default @Exempt;

    /** The rule applies only to requests that meet one of these. */
    When[] when() default {};

    /** The rule leaves alone the requests that meet one of these. */
    When[] unless() default {};

    /** One value: the body of this rule's 429. */
    Reply[] reply() default {};

    /** A request meets it if it has one of the values of each element that is given. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({})
    @interface When {
        /** Path patterns, such as {@code /api/**}. */
        String[] paths() default {};

        /** HTTP methods. */
        String[] methods() default {};

        /** Host names, such as {@code *.example.com}. */
        String[] hosts() default {};

        /** Client addresses or CIDR ranges. */
        String[] ranges() default {};

        /** Roles of the user. */
        String[] roles() default {};

        /** One value: whether there is a user. */
        boolean[] authenticated() default {};

        /** Each as {@code "Name: value"}, with {@code *} for any text. Every name that is given must have one of its values. */
        String[] headers() default {};

        /** Each as {@code "name=value"}. Every name that is given must have one of its values. */
        String[] query() default {};
    }

    /** Which requests are not of the normal class. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({})
    @interface Priorities {
        /** Those that meet one of these are shed last. */
        When[] critical() default {};

        /** Those that meet one of these are shed first. */
        When[] low() default {};
    }

    /** A kind of answer that is a failure. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({})
    @interface Failure {
        /** Its status is one of these. */
        int[] statuses() default {};

        /** Its Location header is one of these, in which {@code *} stands for any text. */
        String[] location() default {};
    }

    /** The body of a rejection. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({})
    @interface Reply {
        /** Its media type. */
        String contentType() default "text/plain";

        /** Its text, which is sent in UTF-8. */
        String body();
    }

    /** Another limit for one key or for one plan. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({})
    @interface For {
        /** The key; a composite key is its parts joined by {@code |}. A part may be {@code *}, or an address range. */
        String key() default "";

        /** A value of the dimension {@code plan}. */
        String plan() default "";

        /** The limit that replaces the rule's. */
        long limit();
    }

    /** Who is left alone. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({})
    @interface Exempt {
        /** Keys; a composite key is its parts joined by {@code |}. */
        String[] keys() default {};

        /** Client addresses or CIDR ranges. */
        String[] ranges() default {};
    }

    /** Holds repeated annotations. */
    @Documented
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE, ElementType.METHOD})
    @interface List {
        /** The rules. */
        RateLimit[] value();
    }
}
