package dev.headgate.example;

import java.security.Principal;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A customer. A real shop would keep these, with hashed passwords, in a database. */
record Account(String name, String tenant, String plan) implements Principal {
    static Optional<Account> find(String name, String password) {
        return Stream.of(
                        new Account("alice", "acme", "free"),
                        new Account("bob", "acme", "free"),
                        new Account("carol", "globex", "pro"))
                .filter(account -> account.name().equals(name.strip().toLowerCase(Locale.ROOT)))
                .filter(account -> password.equals("secret"))
                .findFirst();
    }

    @Override
    public String getName() {
        return name;
    }
}
