masculine_names: >
  Alain Alexandre André Antoine Arnaud Bernard Bruno Charles Christian Christophe Daniel David Didier Emmanuel Éric François Frédéric Georges
  Gérard Guillaume Henri Hugo Jacques Jean Julien Laurent Louis Luc Lucas Marc Marcel Mathieu Maurice Michel Nicolas Olivier Pascal Patrick
  Paul Philippe Pierre René Robert Sébastien Stéphane Thierry Thomas Vincent Yves John James George William Peter Michael Mohamed
feminine_names: >
  Agnès Alice Anne Aurélie Béatrice Brigitte Caroline Catherine Cécile Céline Chantal Charlotte Chloé Christine Claire Élisabeth Élodie
  Émilie Emma Florence Françoise Hélène Isabelle Jacqueline Jeanne Julie Juliette Laura Léa Louise Lucie Manon Marguerite Marie Marine Martine
  Mathilde Monique Nathalie Nicole Pauline Sandrine Sarah Simone Sophie Stéphanie Sylvie Valérie Véronique Mary Elizabeth Margaret Angela
surnames: >
  Bertrand Bonnet Dubois Dumont Dupont Durand Fournier Garnier Girard Lambert Lefebvre Lefèvre Legrand Leroy Mercier Moreau Morel Perrin
  Rousseau Roux Smith Johnson Brown Miller
masculine_nouns: >
  homme garçon père papa grand-père fils petit-fils frère oncle neveu cousin mari époux fiancé monsieur roi prince moine empereur prêtre duc
  seigneur
feminine_nouns: >
  femme fille fillette mère maman grand-mère petite-fille sœur tante nièce cousine épouse fiancée madame mademoiselle dame reine princesse
  amie voisine institutrice infirmière directrice présidente députée candidate chanteuse actrice avocate étudiante cliente joueuse
person_nouns: >
  médecin professeur étudiant élève collègue chef voisin ami client patient avocat juge policier conducteur pilote auteur chanteur ministre
  président directeur entraîneur joueur chercheur ingénieur vendeur serveur employé salarié visiteur témoin soldat enfant personne gens
  parents enfants amis étudiants citoyens habitants journaliste politicien artiste député porte-parole maire dirigeant candidat scientifique
  utilisateur victime écrivain acteur femmes hommes personnes
places: Allemagne Belgique Bordeaux Bruxelles Canada Europe France Genève Lille Londres Lyon Marseille Montréal Nantes Paris Rome Suisse Toulouse
companies: Airbus Amazon Apple Boeing Danone EDF Google Michelin Microsoft Nokia Peugeot Renault Sanofi Siemens SNCF Sony Toyota
