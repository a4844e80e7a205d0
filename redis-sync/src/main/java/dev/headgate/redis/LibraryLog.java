package dev.headgate.redis;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/**
 * Sends the logs of the bundled Redisson and Netty where Headgate's own go. The build puts this class in the place of
 * SLF4J's {@code LoggerFactory}, whose static methods it has, so no provider is looked for.
 */
public final class LibraryLog extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    private final transient System.Logger log;

    private LibraryLog(String name) {
        this.name = name;
        log = System.getLogger(name);
    }

    public static ILoggerFactory getILoggerFactory() {
        return LibraryLog::new;
    }

    public static Logger getLogger(String name) {
        return new LibraryLog(name);
    }

    public static Logger getLogger(Class<?> type) {
        return new LibraryLog(type.getName());
    }

    @Override
    public boolean isTraceEnabled() {
        return log.isLoggable(Level.TRACE);
    }

    @Override
    public boolean isDebugEnabled() {
        return log.isLoggable(Level.DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return log.isLoggable(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return log.isLoggable(Level.WARNING);
    }

    @Override
    public boolean isErrorEnabled() {
        return log.isLoggable(Level.ERROR);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
            org.slf4j.event.Level level, Marker marker, String pattern, Object[] arguments, Throwable thrown) {
        Level same = level == org.slf4j.event.Level.WARN ? Level.WARNING : Level.valueOf(level.name());
        String message = MessageFormatter.basicArrayFormat(pattern, arguments);
        // The bundled Netty could not find that library, so the advice to add it would not help.
        log.log(
                String.valueOf(message).contains("netty-resolver-dns-native-macos") ? Level.DEBUG : same,
                message,
                thrown);
    }
}
