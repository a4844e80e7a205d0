package dev.headgate.redis;

import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.redisson.config.Credentials;
import org.redisson.config.CredentialsResolver;

/** A class of an application, for a Redisson file to name. */
public final class OwnCredentials implements CredentialsResolver {
    @Override
    public CompletionStage<Credentials> resolve(InetSocketAddress address) {
        return CompletableFuture.completedFuture(new Credentials("shop", "secret"));
    }
}
