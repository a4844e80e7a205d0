package dev.headgate.containers.rest;

import dev.headgate.annotations.RateLimit;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

/** Resources whose limit is not written where the runtime looks for it. Each admits one request a minute. */
public final class Family {
    private Family() {}

    @Path("contract")
    public interface Contract {
        @GET
        @Path("on-interface")
        @RateLimit(limit = 1, per = "1m")
        String onInterface();

        @GET
        @Path("on-implementation")
        String onImplementation();

        @GET
        @Path("replaced")
        @RateLimit(limit = 50, per = "1m")
        String replaced();

        @GET
        @Path("named")
        @RateLimit(limit = 1, per = "1m")
        String named();
    }

    public static class Implementation implements Contract {
        @Override
        public String named() {
            return "";
        }

        @Override
        public String onInterface() {
            return "";
        }

        @Override
        @RateLimit(limit = 1, per = "1m")
        public String onImplementation() {
            return "";
        }

        @Override
        @RateLimit(limit = 1, per = "1m")
        public String replaced() {
            return "";
        }
    }

    @RateLimit(limit = 1, per = "1m")
    public abstract static class Animals {
        @GET
        public String list() {
            return "";
        }
    }

    @Path("cats")
    public static class Cats extends Animals {}

    @Path("dogs")
    public static class Dogs extends Animals {}

    @Path("wrapped")
    public static class Wrapped {
        @GET
        @RateLimit(limit = 1, per = "1m")
        public String get() {
            return "";
        }
    }

    /** What a dependency injection container generates: a subclass that overrides each method. */
    @Path("wrapped")
    public static class Wrapped$$Proxy extends Wrapped {
        @Override
        public String get() {
            return super.get() + "proxied";
        }
    }

    @Path("parent")
    public static class Parent {
        @Path("limited-child")
        public LimitedChild limitedChild() {
            return new LimitedChild();
        }

        @Path("limited-locator")
        @RateLimit(limit = 1, per = "1m")
        public Child limitedLocator() {
            return new Child();
        }

        @Path("limited-between")
        public Between between() {
            return new Between();
        }
    }

    @RateLimit(limit = 1, per = "1m")
    public static class Between {
        @Path("child")
        public Child child() {
            return new Child();
        }
    }

    public static class Child {
        @GET
        public String get() {
            return "";
        }
    }

    public static class LimitedChild {
        @GET
        @RateLimit(limit = 1, per = "1m")
        public String get() {
            return "";
        }
    }
}
