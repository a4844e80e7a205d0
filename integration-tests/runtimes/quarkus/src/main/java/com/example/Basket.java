package com.example;

import dev.headgate.containers.rig.Rig;
import jakarta.enterprise.context.RequestScoped;

/** Filled before a wait, and read after it. */
@RequestScoped
public class Basket {
    private String content;

    String fill(String with) {
        content = with;
        return Rig.note(with);
    }

    String content() {
        return content;
    }
}
