package dev.headgate.containers.rig;

import java.io.File;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;

/** Builds a WAR and its web.xml. */
public final class War {
    public static final boolean RESTEASY = System.getProperty("jaxrs", "jersey").equals("resteasy");
    /** Only a full server looks for annotated classes. */
    private static final boolean SCANNED = System.getProperty("server.home") != null;

    private final WebArchive archive;
    private final StringBuilder webXml = new StringBuilder();

    public War(String name) {
        archive = ShrinkWrap.create(WebArchive.class, name + ".war");
    }

    public War classes(Class<?>... types) {
        archive.addClasses(types);
        return this;
    }

    public War classesBeside(Class<?> type) {
        archive.addPackage(type.getPackage());
        return this;
    }

    /** Puts one of the tests' files on the class path as headgate.yaml. */
    public War rules(String file) {
        archive.addAsResource("containers/" + file, "headgate.yaml");
        return this;
    }

    public War yaml(String text) {
        archive.addAsResource(new StringAsset(text), "headgate.yaml");
        return this;
    }

    public War listener(Class<?> type) {
        return classes(type).xml("<listener><listener-class>" + type.getName() + "</listener-class></listener>");
    }

    /** Maps the limiter, with init-params written as name=value. */
    public War limitFilter(String pattern, String... parameters) {
        return filter("dev.headgate.servlet.RateLimitFilter", pattern, "", parameters);
    }

    public War limitFilterOnEveryDispatch() {
        String dispatchers = Arrays.stream(new String[] {"REQUEST", "FORWARD", "INCLUDE", "ASYNC", "ERROR"})
                .map(type -> "<dispatcher>" + type + "</dispatcher>")
                .collect(Collectors.joining());
        return filter("dev.headgate.servlet.RateLimitFilter", "/*", dispatchers);
    }

    public War filter(Class<?> type) {
        return classes(type).filter(type.getName(), "/*", "");
    }

    public War servlet(Class<?> type, String pattern) {
        return classes(type).servlet(type.getSimpleName(), type.getName(), pattern, "");
    }

    /** Serves the application under /api. */
    public War rest(Class<?> application, boolean onStartUp) {
        String servlet = RESTEASY
                ? "org.jboss.resteasy.plugins.server.servlet.HttpServlet30Dispatcher"
                : "org.glassfish.jersey.servlet.ServletContainer";
        String parameters = parameters(
                "jakarta.ws.rs.Application=" + application.getName(), "resteasy.servlet.mapping.prefix=/api");
        return classes(application)
                .servlet(
                        "rest",
                        servlet,
                        "/api/*",
                        parameters + (onStartUp ? "<load-on-startup>1</load-on-startup>" : ""));
    }

    /** Puts the packaged jars of the adapters and redis-sync, and all that they bring, into WEB-INF/lib. */
    public War withHeadgate(String... leftOut) {
        return libraries("headgate", leftOut);
    }

    /** Adds a folder of jars that the build has filled, except those whose names begin as given. */
    public War libraries(String folder, String... leftOut) {
        archive.addAsLibraries(new File("target/libraries", folder)
                .listFiles((parent, jar) -> Arrays.stream(leftOut).noneMatch(jar::startsWith)));
        return this;
    }

    public War xml(String element) {
        webXml.append(element).append('\n');
        return this;
    }

    public WebArchive build() {
        return archive.setWebXML(new StringAsset("""
                <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="%b">
                %s</web-app>
                """.formatted(!SCANNED, webXml)));
    }

    private War filter(String type, String pattern, String dispatchers, String... parameters) {
        return xml("""
                <filter><filter-name>%1$s</filter-name><filter-class>%2$s</filter-class>
                  <async-supported>true</async-supported>%3$s</filter>
                <filter-mapping><filter-name>%1$s</filter-name><url-pattern>%4$s</url-pattern>%5$s</filter-mapping>
                """.formatted("filter" + webXml.length(), type, parameters(parameters), pattern, dispatchers));
    }

    private War servlet(String name, String type, String pattern, String more) {
        return xml("""
                <servlet><servlet-name>%1$s</servlet-name><servlet-class>%2$s</servlet-class>%3$s
                  <async-supported>true</async-supported></servlet>
                <servlet-mapping><servlet-name>%1$s</servlet-name><url-pattern>%4$s</url-pattern></servlet-mapping>
                """.formatted(name, type, more, pattern));
    }

    private static String parameters(String... parameters) {
        return Arrays.stream(parameters)
                .map(parameter -> "<init-param><param-name>%s</param-name><param-value>%s</param-value></init-param>"
                        .formatted((Object[]) parameter.split("=", 2)))
                .collect(Collectors.joining());
    }
}
