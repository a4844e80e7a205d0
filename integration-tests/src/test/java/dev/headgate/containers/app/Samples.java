package dev.headgate.containers.app;

import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import jakarta.servlet.http.HttpServlet;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Application;
import java.util.Set;

/** Small applications, most of them wrong in one way. */
public final class Samples {
    private Samples() {}

    public abstract static class Single extends Application {
        private final Class<?> resource;

        Single(Class<?> resource) {
            this.resource = resource;
        }

        @Override
        public Set<Class<?>> getClasses() {
            return Set.of(resource);
        }
    }

    public static final class Hello extends Single {
        public Hello() {
            super(Greeting.class);
        }

        @Path("hello")
        public static class Greeting {
            @GET
            @RateLimit(limit = 2, per = "1h", by = By.IP)
            public String greet() {
                return "hello";
            }
        }
    }

    public static final class Misspelt extends Single {
        public Misspelt() {
            super(Users.class);
        }

        @Path("users/{id: \\d+}")
        public static class Users {
            @GET
            @RateLimit(
                    limit = 1,
                    per = "1m",
                    by = {By.PATH + "id", By.PATH + "user"})
            public String find() {
                return "";
            }
        }
    }

    public static final class NoTenant extends Single {
        public NoTenant() {
            super(Orders.class);
        }

        @Path("orders")
        public interface Contract {
            @GET
            String list();
        }

        public static class Orders implements Contract {
            @Override
            @RateLimit(limit = 1, per = "1m", by = By.TENANT)
            public String list() {
                return "";
            }
        }
    }

    public static final class OnHelper extends Single {
        public OnHelper() {
            super(Stock.class);
        }

        @Path("orders")
        public static class Stock {
            @GET
            public String list() {
                return load();
            }

            @RateLimit(limit = 1, per = "1m")
            String load() {
                return "";
            }
        }
    }

    public static final class OnServletHelper extends HttpServlet {
        @RateLimit(limit = 1, per = "1m")
        void render() {}
    }
}
